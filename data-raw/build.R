# Builds the shipped data sets from the tables beside this file.

# A compromise's competitor is the option that is the middle one in the other set.
roles <- function(long) {
  side <- as.integer(sub("\\D+", "", long$condition))
  target <- ifelse(long$effect == "attraction", side, ifelse(long$effect == "similarity", 3 - side, 2))
  competitor <- ifelse(long$effect == "compromise", c(3, 1, NA)[side], 3 - target)
  role <- ifelse(long$option == target, "target", ifelse(long$option == competitor, "competitor", "decoy"))
  replace(role, is.na(competitor), NA)
}

read_means <- function(task) {
  means <- utils::read.csv(file.path("data-raw", paste0("trueblood_", task, "_means.csv")))
  means$condition <- means$set
  means$set <- paste(means$experiment, means$condition)
  long <- cogchoice::choices_from_wide(
    means, list(p = paste0("x", 1:3, "_p"), q = paste0("x", 1:3, "_q")), counts = paste0("n", 1:3)
  )
  long$proportion <- long$n / stats::ave(long$n, long$set, FUN = sum)
  long$role <- roles(long)
  long[c(
    "experiment", "effect", "condition", "set", "option", "p", "q", "n", "proportion", "n_subjects", "median_rt", "role"
  )]
}

trueblood_inference <- read_means("inference")
trueblood_perceptual <- read_means("perceptual")
wine_reconstructed <- utils::read.csv(file.path("data-raw", "wine-reconstructed.csv"))

pairs <- cogchoice::choices_from_matrix(utils::read.csv(file.path("data-raw", "celebrities.csv"), row.names = 1))
celebrities <- data.frame(
  set = pairs$set_id, option = pairs$option,
  group = rep(c("politician", "athlete", "actress"), each = 3)[pairs$option], n = as.integer(pairs$n)
)

patterns <- c(
  A1 = "1110", A2 = "1010", A3 = "1011", A4 = "1101", A5 = "0111", B1 = "1100", B2 = "0110", B3 = "0001", B4 = "0000",
  T1 = "1001", T2 = "1000", T3 = "1111", T4 = "0010", T5 = "0101", T6 = "0011", T7 = "0100"
)
five_four <- data.frame(stimulus = names(patterns), category = rep(c("A", "B", NA), c(5, 4, 7)))
five_four[paste0("d", 1:4)] <- lapply(1:4, function(place) as.integer(substr(patterns, place, place)))

for (name in c("trueblood_inference", "trueblood_perceptual", "wine_reconstructed", "celebrities", "five_four")) {
  save(list = name, file = file.path("data", paste0(name, ".rda")), compress = "xz", version = 3)
}
