withr::local_options(warnPartialMatchDollar = TRUE, .local_envir = teardown_env())
