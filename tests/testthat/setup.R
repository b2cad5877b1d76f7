withr::local_options(warnPartialMatchDollar = TRUE, .local_envir = teardown_env())
withr::local_options(cli.progress_show_after = Inf, .local_envir = teardown_env())
withr::local_seed(1, .local_envir = teardown_env())
