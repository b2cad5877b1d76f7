buses <- menus(
  list(c("car", "red"), c("car", "blue"), c("red", "blue"), c("car", "red", "blue")),
  c(50, 50, 45, 55, 30, 70, 68, 12, 20)
)

poisson_g2 <- function(data) {
  peer <- stats::glm(n ~ factor(set) + factor(option), stats::poisson, data)
  c(deviance(peer), df.residual(peer))
}

test_that("each test matches its textbook form", {
  axiom <- test_choice_axiom(n ~ option | set, buses)
  overall <- glance(axiom)
  expect_within(unlist(overall[1, c("G2", "df")]), poisson_g2(buses), 1e-6)
  expect_within(unlist(overall[2, c("G2", "df")]), poisson_g2(buses[1:6, ]), 1e-6)

  ratios <- tidy(axiom)
  expect_identical(paste(ratios$one, ratios$other), c("blue car", "blue red", "car red"))
  expect_within(unlist(ratios[3, c("G2", "df")]), poisson_g2(buses[c(1, 2, 7, 8), ]), 1e-6)
  cycles <- tidy(axiom, "product_rule")
  expect_within(c(cycles$ratio, cycles$G2), c(55 / 45 * 30 / 70, overall$G2[2]), 1e-6)

  rises <- tidy(axiom, "regularity")
  rise <- rises[rises$option == "car" & rises$smaller == "car, red", ]
  expect_equal(rise$p.value, stats::fisher.test(matrix(c(68, 50, 32, 50), 2), alternative = "greater")$p.value)
  expect_equal(overall$p.value[3], 6 * min(rises$p.value))
  expect_output(print(axiom), "regularity +6")
})

test_that("the celebrities fail the product rule, and cannot test the rest", {
  overall <- glance(test_choice_axiom(n ~ option | set, celebrities))
  expect_within(unlist(overall[2, c("instances", "G2", "df")]), c(84, 78.2172081, 28), 1e-6)
  expect_identical(overall$instances[c(1, 3)], c(0L, 0L))
  expect_identical(overall$p.value[c(1, 3)], c(NA_real_, NA_real_))
})

test_that("trials are summed, groups kept apart, and options that always lose left out", {
  rows <- rep(seq_len(nrow(buses)), buses$n)
  trials <- merge(data.frame(trial = seq_along(rows), set = buses$set[rows], choice = buses$option[rows]), buses[1:2])
  trials <- rbind(cbind(trials, id = "b"), cbind(trials[trials$set < 4, ], id = "a"))
  overall <- glance(test_choice_axiom(choice == option ~ option | trial, trials, by = "id"))
  expect_equal(overall[4:6, -1], glance(test_choice_axiom(n ~ option | set, buses)))
  expect_identical(overall$instances[1:3], c(0L, 1L, 0L))

  walk <- rbind(buses, data.frame(set = c(1, 5, 5), option = c("walk", "walk", "red"), n = c(0, 0, 9)))
  expect_within(glance(test_choice_axiom(n ~ option | set, walk))$G2[1], poisson_g2(buses)[1], 1e-6)
  expect_identical(glance(test_choice_axiom(n ~ option | set, menus(list(1:3), c(4, 0, 0))))$p.value, rep(NA_real_, 3))
})

test_that("the tests hold their level under the axiom", {
  truth <- cells("worth", c(0.5, 2, 1.3), 2:4)
  data <- simulate(luce_model(n ~ option | set), 200, seed = 1, data = all_menus(1:4), params = truth, size = 80)
  axiom <- test_choice_axiom(n ~ option | set, data, by = ".sim")
  rates <- tapply(glance(axiom)$p.value < 0.05, glance(axiom)$rule, mean)
  expect_within(rates[c("constant_ratio", "product_rule")], 0.05, 3 * sqrt(0.05 * 0.95 / 200))
  expect_lte(rates[["regularity"]], 0.05)
  expect_within(c(mean(tidy(axiom)$p.value < 0.05), mean(tidy(axiom, "product_rule")$p.value < 0.05)), 0.05, 0.025)
})
