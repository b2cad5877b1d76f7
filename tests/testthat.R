library(testthat)
library(cogchoice)

results <- as.data.frame(test_check("cogchoice"))
cat(sum(results$passed), " passed, ", sum(results$failed), " failed, ", sum(results$skipped), " skipped\n", sep = "")
