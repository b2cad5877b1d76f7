skip_if_not_installed("future")
skip_on_cran()

local_workers <- function(strategy = "multisession", ..., frame = parent.frame()) {
  before <- future::plan(strategy, ...)
  withr::defer(future::plan(before), frame)
}

by_experiment <- function(...) {
  fit(means_model(), trueblood_inference, by = "experiment", ..., seed = 1)
}

# Fits keep the environments of their formulas, which a worker copies.
plain <- function(fit) {
  fit[!names(fit) %in% c("model", "encoding")]
}

wine <- fit(wine_model(), wine_reconstructed, seed = 1)
people <- recognition_people(11)
pairs <- expand.grid(option = 1:2, pair = 1:3, block = 1:8, id = 1:5)
pairs$option <- utils::combn(3, 2)[cbind(pairs$option, pairs$pair)]
pairs$chosen <- rep(withr::with_seed(1, stats::runif(120)) < 0.5, each = 2) == c(TRUE, FALSE)

jobs <- list(
  groups = function() plain(unchecked(quietly(by_experiment()))),
  `least squares` = function() plain(unchecked(quietly(by_experiment(method = "ls")))),
  `timed groups` = function() plain(suppressWarnings(fit(gaze_model(), gaze_trials(3), by = "subject", seed = 1))),
  `simulated groups` = function() {
    model <- lca_model(n ~ I(p / 10) + I(q / 10) | set, steps = 20, runs = 2000, fixed = usher[2:5])
    plain(suppressWarnings(fit(model, trueblood_inference, by = "experiment", starts = 2, seed = 1)))
  },
  posteriors = function() plain(unchecked(posterior_of(mpt_2ht(), people, draws = 100))),
  recovery = function() recover_parameters(mpt_2ht(), params = list(Do = c(0.2, 0.6), g = 0.5), size = 50, seed = 1),
  bootstrap = function() bootstrap_fit(fit(mpt_2ht(), people, seed = 1), 21, seed = 1)$estimates,
  `bootstrap in chunks` = function() {
    trials <- timed_trials(40000)
    bootstrap_fit(fit(timed_model(fixed = timed_example[-1]), trials, starts = 1, seed = 1), 17, seed = 1)$estimates
  },
  anova = function() anova(wine, update(wine, inertia ~ knowledge), test = "bootstrap", times = 50, seed = 1),
  folds = function() tidy(cross_validate(wine, 5, seed = 1)),
  `folds of groups` = function() tidy(quietly(cross_validate(fit(mpt_2ht(), people, seed = 1), 3, seed = 1))),
  transitivity = function() test_transitivity(chosen ~ option | block + pair, pairs, "id", "sst", seed = 1),
  independence = function() test_independence(chosen ~ option | block + pair, pairs, "id", seed = 1)
)
local_results <- lapply(jobs, function(job) job())

# The number of futures that `code` starts.
count_futures <- function(code) {
  count <- 0
  namespace <- asNamespace("future")
  suppressMessages(trace("future", function() count <<- count + 1, print = FALSE, where = namespace))
  on.exit(suppressMessages(untrace("future", where = namespace)))
  force(code)
  count
}

test_that("worker processes give what this session gives", {
  local_workers(workers = 2)
  for (name in names(jobs)) {
    sent <- count_futures(expect_no_warning(result <- jobs[[name]](), class = "cogchoice_warning_workers"))
    expect_identical(result, local_results[[name]], label = name)
    expect_gt(sent, 1, label = name)
  }
  expect_identical(count_futures(jobs$recovery()), 8)
})

test_that("so do a cluster, forks and a batch system", {
  skip_on_os("windows")
  skip_if_not_installed("future.batchtools")
  withr::local_options(future.cache.path = withr::local_tempdir())
  on_plan <- function(...) {
    local_workers(...)
    expect_identical(expect_silent(jobs$groups()), local_results$groups)
  }
  on_plan("cluster", workers = rep("localhost", 2))
  on_plan("multicore", workers = 2)
  on_plan(future.batchtools::batchtools_local)
})

test_that("a worker takes one thread unless it is told otherwise", {
  local_workers(workers = 2)
  threads <- function() unlist(map_tasks(2, thread_count, function(task) list(), "Test"))
  expect_identical(with_threads(2, threads()), c(1L, 1L))
  expect_identical(withr::with_options(list(cogchoice.worker_threads = 3), threads()), c(3L, 3L))
  expect_identical(future::value(future::future(cogchoice:::thread_count())), 1L)
})

test_that("workers get the workspace functions that a formula calls", {
  local_workers(workers = 2)
  withr::defer(rm("cogchoice_test_unit", "cogchoice_test_scale", envir = globalenv()))
  evalq(cogchoice_test_unit <- 2, globalenv())
  evalq(cogchoice_test_scale <- function(x) x / cogchoice_test_unit, globalenv())
  scaled <- update(wine, evalq(inertia ~ cogchoice_test_scale(set_size), globalenv()))
  expect_silent(cross_validate(scaled, 3, seed = 1))
})

test_that("the work of a worker that died is done here", {
  local_workers("cluster", workers = workers <- parallel::makePSOCKcluster(2))
  withr::defer(lapply(workers, function(node) try(close(node$con), silent = TRUE)))
  tools::pskill(parallel::clusterEvalQ(workers[2], Sys.getpid())[[1]], tools::SIGKILL)
  expect_warning(result <- jobs$posteriors(), "did not return", class = "cogchoice_warning_workers")
  expect_identical(result, local_results$posteriors)
})

test_that("a worker with another version is refused", {
  expect_refusal(run_task(list(version = "0.0.1")), "argument", "not 0.0.1")
})

test_that("forked children work after their parent, on one thread and without its workers", {
  skip_on_os("windows")
  local_workers(workers = 2)
  with_threads(2, jobs$groups())
  children <- parallel::mclapply(jobs[c("groups", "posteriors", "folds")], function(job) job(), mc.cores = 2)
  expect_identical(children, local_results[names(children)])
  expect_identical(parallel::mclapply(1:2, function(...) c(thread_count(), worker_count()))[[1]], c(1, 0))
  threaded <- parallel::mcparallel(with_threads(2, jobs$groups()))
  expect_identical(parallel::mccollect(threaded, wait = FALSE, timeout = 60)[[1]], local_results$groups)
})

test_that("progress counts the chunks", {
  local_workers(workers = 2)
  done <- NULL
  send_tasks(5, thread_count, function(task) list(), list(), function(count) done <<- c(done, count))
  expect_false(is.unsorted(done))
  expect_setequal(done, 0:5)
})
