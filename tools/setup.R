# Installs the R packages that DESCRIPTION names and this machine lacks: from apt where there is
# apt, and otherwise from CRAN. Arguments are the fields of DESCRIPTION to read.

fields <- read.dcf("DESCRIPTION", commandArgs(trailingOnly = TRUE))
needed <- trimws(sub("[(].*", "", unlist(strsplit(fields[!is.na(fields)], ","))))
absent <- function() needed[!nzchar(vapply(needed, function(name) system.file(package = name), ""))]

if (length(absent()) > 0) {
  if (nzchar(Sys.which("apt-get"))) {
    system2("sh", c("tools/apt-install.sh", paste0("r-cran-", tolower(absent()))))
  } else {
    repos <- getOption("repos")
    utils::install.packages(absent(), repos = replace(repos, repos == "@CRAN@", "https://cloud.r-project.org"))
  }
}
if (length(absent()) > 0) {
  stop("Could not install ", toString(absent()), ".", call. = FALSE)
}
