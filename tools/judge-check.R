# Fails on any finding of R CMD check in this folder, but for two notes that a Rust package cannot avoid:
# the sizes of its tarball, which holds the crates, and of its library.

findings <- tools::check_packages_in_dir_details(".")
findings <- findings[findings$Status != "OK" & findings$Check != "installed package size", ]
incoming <- findings$Check == "CRAN incoming feasibility"
findings$Output[incoming] <- trimws(gsub("(Maintainer|Size of tarball):[^\n]*", "", findings$Output[incoming]))
findings <- findings[!incoming | nzchar(findings$Output), ]
writeLines(paste0(findings$Status, ": ", findings$Check, "\n", findings$Output, recycle0 = TRUE))
quit(status = as.integer(nrow(findings) > 0))
