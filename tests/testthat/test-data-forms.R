skip_if_not_installed("data.table")

change <- function(columns, how) {
  function(data) replace(data, columns, lapply(data[columns], how))
}

labels <- c("subject", "trial", "speed", "option", "position")
forms <- list(
  tibble = tibble::as_tibble,
  data.table = data.table::as.data.table,
  factors = change(labels, factor),
  `unused levels` = change(labels, function(x) factor(x, c("none", sort(unique(x)), "spare"))),
  text = change(labels, as.character),
  doubles = change(c("subject", "trial", "position", "chosen", "d1", "d2"), as.double),
  integers = change(c("chosen", "d1", "d2"), as.integer),
  `rows in any order` = function(data) data[withr::with_seed(1, sample(nrow(data))), ],
  `spare columns` = function(data) cbind(data, note = NA, when = as.Date("2020-01-01"))
)

awkward <- c("100% {x} %s", "d\u00e9j\u00e0 `vu`", "it's \"so\"")

for_each_case(function(title, call, model, truth, data) {
  by_person <- function(data, of = model, by = "subject") {
    suppressWarnings(fit(of, data, by = by, starts = 1, iterations = 2, seed = 1))
  }
  clean <- by_person(data)
  log_lik <- function(data) quietly(logLik(model, data, truth, seed = 1))

  test_that(title("every form of the data gives the clean result"), {
    for (name in names(forms)) {
      changed <- forms[[name]](data)
      expect_equal(log_lik(changed), log_lik(data), label = name)
      f <- by_person(changed)
      expect_identical(glance(f)$subject, sort(unique(changed$subject), method = "radix"))
      expect_identical(unique(tidy(f)$subject), glance(f)$subject)
      # Starts depend on the order of the options, and these searches stop after two steps.
      if (name != "rows in any order") {
        expect_equal(glance(f)$logLik[match(c(1, 2, 10), glance(f)$subject)], glance(clean)$logLik, label = name)
      }
    }
  })

  test_that(title("one person is a fit like any other"), {
    alone <- by_person(data[data$subject == 10, ])
    expect_identical(glance(alone)$subject, 10L)
    expect_equal(glance(alone)$logLik, glance(clean)$logLik[3], tolerance = 1e-6)
    expect_output(print(summary(alone)), "1 group")
  })

  test_that(title("columns may have spaces and accents in their names"), {
    skip_if_not(l10n_info()[["UTF-8"]])
    new <- c(
      chosen = "a choisi", subject = "num\u00e9ro", trial = "trial no.", speed = "time limit", p = "prix (\u20ac)",
      position = "rang d'essai"
    )
    renamed <- eval(do.call(substitute, list(call, lapply(new, as.name))))
    names(data)[match(names(new), names(data))] <- new
    f <- by_person(data, renamed, new[["subject"]])
    expect_identical(unname(coef(f)), unname(coef(clean)))
    expect_identical(names(glance(f))[1], new[["subject"]])
    expect_named(quietly(simulate(f, seed = 1)), names(data))
    expect_equal(sum(quietly(augment(f))$.fitted), 120)
  })

  test_that(title("labels stay text in tables and messages"), {
    skip_if_not(l10n_info()[["UTF-8"]])
    data$subject <- awkward[match(data$subject, c(1, 2, 10))]
    data$speed <- awkward[1 + (data$speed == "slow")]
    f <- by_person(data)
    expect_setequal(glance(f)$subject, awkward)
    expect_setequal(rownames(coef(f)), awkward)
    expect_setequal(group_estimates(f)$subject, awkward)
    expect_output(print(summary(f)), awkward[1], fixed = TRUE)
    data$chosen[1] <- NA
    expect_refusal(by_person(data), "data", awkward[1])
  })
})

test_that("a tree's counts may be any kind of table, and keep their labels", {
  counts <- data.frame(id = c("S10", "S02", awkward[1]), Hit = c(80L, 60L, 70L), Miss = 30, FA = 20, CR = 70)
  clean <- fit(mpt_2ht(), counts, by = "id", seed = 1)
  expect_setequal(glance(clean)$id, counts$id)
  for (form in c(forms[c("tibble", "data.table")], function(data) data[3:1, 5:1])) {
    expect_identical(coef(fit(mpt_2ht(), form(counts), by = "id", seed = 1)), coef(clean))
  }
})

test_that("a response as text or a factor is refused by name", {
  data <- transform(timed_trials(10), chosen = as.character(chosen))
  expect_refusal(fit(timed_model(), data), "data", "`chosen` must be logical")
  expect_refusal(fit(timed_model(), transform(data, chosen = factor(chosen))), "data", "not <factor>")
})

test_that("labels stay text in a written model", {
  names <- c("100%s", "{x}", "it's", "`a`")
  model <- mpt_model(paste("t", names, c("a*b", "a*(1-b)", "(1-a)*b", "(1-a)*(1-b)")), order = "file")
  expect_setequal(mpt_model(write_mpt(model, format = "eqn"))$categories$category, names)
})

test_that("names and labels stay text in converters, hierarchies and plots", {
  skip_if_not(l10n_info()[["UTF-8"]])
  data <- stats::setNames(timed_trials(60)[c("trial", "speed", "option", "p", "chosen", "rt")], c(
    "trial no.", "time limit", "option", "the price", "chosen", "rt"
  ))
  data$option <- awkward[match(data$option, letters)]
  counts <- counts_from_trials(chosen ~ `the price` | `trial no.`, data, by = "time limit")
  expect_named(counts, c("time limit", "set_id", "option", "the price", "n", "proportion"))

  model <- luce_model(chosen ~ option | `trial no.`, worth ~ `the price` + (0 + `the price` | `time limit`))
  expect_setequal(group_estimates(unchecked(posterior_of(model, data, draws = 20)))$`time limit`, c("fast", "slow"))

  drawn_text <- function(plot) {
    path <- withr::local_tempfile(fileext = ".tex")
    grDevices::pictex(path)
    print(plot)
    grDevices::dev.off()
    gsub("\\", "", readLines(path), fixed = TRUE)
  }
  scale <- fit(luce_model(chosen ~ option | `trial no.`), data)
  race <- suppressWarnings(fit(lba_model(chosen ~ option | `trial no.`, rt = "rt"), data, starts = 1))
  for (plot in list(plot(scale, type = "scale"), plot(scale), plot(race, type = "times", condition = "time limit"))) {
    expect_match(suppressWarnings(drawn_text(plot)), awkward[1], fixed = TRUE, all = FALSE)
  }
})
