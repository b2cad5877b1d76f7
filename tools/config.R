# Finds cargo, checks the compiler's version and writes src/Makevars.
#
# COGCHOICE_PROFILE names the cargo profile: "release", or "quick" to skip link-time optimisation.

needed <- sub(".*rustc >= ([0-9.]+).*", "\\1", read.dcf("DESCRIPTION", "SystemRequirements"))
advice <- paste0("cogchoice needs Rust ", needed, " or later: see https://www.rust-lang.org/tools/install")
windows <- .Platform$OS.type == "windows"

home <- Sys.getenv(if (windows) "USERPROFILE" else "HOME")
Sys.setenv(PATH = paste(Sys.getenv("PATH"), file.path(home, ".cargo", "bin"), sep = .Platform$path.sep))
tools <- Sys.which(c("cargo", "rustc"))
if (!all(nzchar(tools))) {
  stop("cargo and rustc were not found. ", advice, call. = FALSE)
}
version <- system2(tools[["rustc"]], "--version", stdout = TRUE)
message("Using ", version)
if (numeric_version(sub("^rustc ([0-9.]+).*", "\\1", version)) < needed) {
  stop("This rustc is too old. ", advice, call. = FALSE)
}

makevars <- if (windows) "src/Makevars.win" else "src/Makevars"
lines <- readLines(paste0(makevars, ".in"))
lines <- gsub("@CARGO_DIR@", dirname(tools[["cargo"]]), lines, fixed = TRUE)
lines <- gsub("@PROFILE@", Sys.getenv("COGCHOICE_PROFILE", "release"), lines, fixed = TRUE)
writeLines(lines, makevars)
