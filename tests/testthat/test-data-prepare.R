trials <- timed_trials(20)
evaluate <- function(data, model = timed_model()) as.numeric(logLik(model, data = data, params = timed_example))
changed <- function(column, rows, value) {
  trials[[column]][rows] <- value
  trials
}

test_that("the order of rows and the types of columns change nothing", {
  shuffle <- withr::with_seed(1, sample(nrow(trials)))
  expect_equal(evaluate(trials[shuffle, ]), evaluate(trials))
  probability <- function(data) predict(timed_model(), data, params = timed_example)
  expect_equal(probability(trials[shuffle, ]), probability(trials)[shuffle])
  retyped <- transform(trials, chosen = as.integer(chosen), trial = factor(trial, 100:1), option = factor(option))
  expect_equal(evaluate(tibble::as_tibble(retyped)), evaluate(trials))
  trials$choice <- rep(trials$option[trials$chosen], each = 3)
  expect_equal(evaluate(trials, update(timed_model(), choice == option ~ p + q | trial)), evaluate(trials))
})

test_that("counts have the likelihood of their trials", {
  sets <- transform(random_design(5), n = 1:15)
  one_each <- sets[rep(1:15, sets$n), c("trial", "option")]
  long <- merge(data.frame(trial = one_each$trial, pick = one_each$option, id = seq_len(nrow(one_each))), sets)
  of_trials <- logLik(mlba_model(pick == option ~ p + q | id), data = long, params = mlba_example)
  model <- mlba_model(n ~ p + q | trial)
  expect_equal(logLik(model, data = sets, params = mlba_example), of_trials)
  expect_equal(as.numeric(of_trials), sum(sets$n * log(predict(model, sets, params = mlba_example))))
})

test_that("bad values are refused with their column and rows", {
  error <- expect_refusal(evaluate(changed("p", c(5, 9), NA)), "data", "`p` is missing in rows 5 and 9.")
  expect_identical(error[c("column", "rows")], list(column = "p", rows = c(5L, 9L)))
  expect_refusal(evaluate(changed("q", 1:20, Inf)), "data", "`q` is not finite in rows 1, 2, 3, 4, 5 and 15 more.")
  expect_refusal(evaluate(changed("q", 4, -1)), "data", "`q` is negative in row 4.")
  expect_refusal(evaluate(transform(changed("q", 4, 0), p = q)), "data", "`p` is 0, as is `q` in row 4.")
  expect_refusal(evaluate(changed("p", 2, "3,5")), "data", "text such as \"3,5\" in row 2")
  expect_refusal(evaluate(changed("trial", 7, NA)), "data", "`trial` is missing in row 7.")
  expect_refusal(evaluate(changed("option", 7, NA)), "data", "`option` is missing in row 7.")
  expect_refusal(evaluate(changed("chosen", 4:6, NA)), "data", "The first is in the set with trial = 2.")
  expect_refusal(
    evaluate(changed("chosen", 4:6, FALSE)), "data", "`chosen` has a set with no choice in rows 4, 5 and 6."
  )
  expect_refusal(evaluate(changed("chosen", 4, -1)), "data", "`chosen` is negative in row 4.")
  expect_refusal(evaluate(changed("chosen", 4, "yes")), "data", "must be logical (single trials) or numeric (counts)")
  expect_refusal(evaluate(changed("chosen", 4, 2.5)), "data", "is not a whole number in row 4")
  expect_refusal(evaluate(changed("chosen", 4:6, 0.2)), "data", "proportions that do not sum to 1")
  expect_refusal(evaluate(changed("rt", 4:6, 0)), "data", "`rt` is not positive in rows 4, 5 and 6.")
  expect_refusal(evaluate(changed("rt", 4:6, NA)), "data", "`rt` is missing in rows 4, 5 and 6.")
})

test_that("missing columns and tables are refused", {
  expect_refusal(evaluate(trials[names(trials) != "q"]), "data", "no column `q`")
  expect_refusal(evaluate(trials, update(timed_model(), rt = "RT")), "data", "Did you mean `rt`?")
  expect_refusal(evaluate(cbind(trials, p = 1)), "data", "two columns named `p`")
  expect_refusal(evaluate(trials[0, ]), "data", "no rows")
  expect_refusal(evaluate(as.matrix(trials)), "argument", "`data` must be a data frame")
  expect_refusal(fit(timed_model()), "argument", "`data` is missing")
  expect_refusal(evaluate(trials[-(1:2), ]), "data", "a set of one option in row 1")
  expect_refusal(evaluate(trials, update(timed_model(), chosen ~ log(option) + q | trial)), "data", "Cannot evaluate")
})

test_that("sets that were merged by mistake do not pass", {
  merged <- changed("trial", 4:6, 1)
  unlabelled <- merged[names(merged) != "option"]
  choices <- mlba_model(chosen ~ p + q | trial)
  expect_refusal(evaluate(merged), "data", "`option` names an option twice in a set in rows 4, 5 and 6.")
  expect_refusal(evaluate(unlabelled), "data", "two or more choices")
  expect_refusal(fit(choices, transform(unlabelled, chosen = as.numeric(chosen))), "data", "two or more choices")
  expect_refusal(predict(choices, unlabelled, params = mlba_example), "data", "add the variable that tells them apart")
  expect_refusal(evaluate(changed("rt", 2, 9)), "data", "`rt` varies within a set in row 2.")
  expect_refusal(evaluate(changed("chosen", 1:3, 1)), "data", "`rt` needs single trials")
  expect_refusal(fit(timed_model(m ~ p), trials), "data", "`m` belongs to a whole set")
  expect_refusal(fit(timed_model(), changed("speed", 1, "other"), by = "speed"), "data", "a set of one option")
  expect_refusal(predict(choices, data.frame(trial = 1, p = 1:101, q = 1)), "limit", "has 101 options")
})

test_that("labels stay text in names and messages", {
  label <- "95% {stop('x')} %s %n `é`"
  data <- transform(trials, speed = ifelse(speed == "fast", label, speed))
  names(data)[names(data) == "p"] <- "100% {p}"
  model <- mlba_model(chosen ~ `100% {p}` + q | trial, b ~ speed)
  expect_refusal(predict(model, data, params = mlba_example), "parameter", paste0("b[", label, "]"))
  data[2, "100% {p}"] <- -1
  expect_refusal(predict(model, data, params = mlba_example), "data", "`100% {p}` is negative")
})

test_that("errors blame the user's call", {
  error <- expect_error(fit(timed_model(), changed("p", 1, NA)))
  expect_identical(rlang::call_name(error$call), "fit")
})

test_that("a stray count among single trials gets a warning", {
  stray <- transform(trials, chosen = replace(as.numeric(chosen), 1, 99))
  expect_warning(logLik(mlba_model(chosen ~ p + q | trial), data = stray, params = mlba_example), "only in row")
})

test_that("a table that was read with the wrong separator shows its one column", {
  misread <- utils::read.csv(text = "trial;p;q;chosen\n1;4;6;TRUE")
  expect_refusal(fit(mlba_model(chosen ~ p + q | trial), misread), "data", "It has `trial.p.q.chosen`.")
})
