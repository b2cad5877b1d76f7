library(testthat)
library(cogchoice)

# CRAN allows a few minutes, so it gets the tests of the bridge and of each family against its references.
is_brief <- Sys.getenv("NOT_CRAN") != "true"
brief <- "^(bridge|saved|data-prepare|lba-distribution|mpt-text|model-(lba|mlba|mdft|glam|pcm|luce|category))$"
results <- as.data.frame(test_check("cogchoice", filter = if (is_brief) brief))
cat(sum(results$passed), " passed, ", sum(results$failed), " failed, ", sum(results$skipped), " skipped\n", sep = "")
