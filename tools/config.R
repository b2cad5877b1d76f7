# Finds cargo, checks the compiler's version, unpacks any vendored crates and writes src/Makevars.
#
# COGCHOICE_PROFILE names the cargo profile: "release", or "quick" to skip link-time optimisation.
# COGCHOICE_TARGET names the target folder of a checkout, whose build is then used again.

needed <- sub(".*rustc >= ([0-9.]+).*", "\\1", read.dcf("DESCRIPTION", "SystemRequirements"))
refuse <- function(problem) {
  stop(
    problem, "\ncogchoice needs Rust ", needed, " or later. Install it from https://www.rust-lang.org/tools/install,",
    "\nor run `rustup update` if you have rustup. Then restart R.", call. = FALSE
  )
}
windows <- .Platform$OS.type == "windows"

home <- Sys.getenv(if (windows) "USERPROFILE" else "HOME")
Sys.setenv(PATH = paste(Sys.getenv("PATH"), file.path(home, ".cargo", "bin"), sep = .Platform$path.sep))
tools <- Sys.which(c("cargo", "rustc"))
for (name in names(tools)) {
  version <- if (nzchar(tools[[name]])) suppressWarnings(system2(tools[[name]], "--version", stdout = TRUE))
  if (length(version) == 0) {
    refuse(paste(name, "was not found, or does not run."))
  }
  message("Using ", version)
  if (numeric_version(sub("^\\S+ ([0-9.]+).*", "\\1", version)) < needed) {
    refuse(paste("This", name, "is too old."))
  }
}

# A tarball builds offline, and leaves nothing in the user's home. A checkout keeps its build for next time.
reused <- Sys.getenv("COGCHOICE_TARGET")
vendored <- file.exists("src/rust/vendor.tar.xz") && !nzchar(reused)
if (vendored) {
  utils::untar("src/rust/vendor.tar.xz", exdir = "src/rust", tar = "internal")
}
values <- c(
  CARGO_DIR = dirname(tools[["cargo"]]),
  PROFILE = Sys.getenv("COGCHOICE_PROFILE", "release"),
  TARGET_DIR = if (nzchar(reused)) reused else "rust/target",
  TARGET = if (R.version$arch == "aarch64") "aarch64-pc-windows-gnullvm" else "x86_64-pc-windows-gnu",
  CARGO_ENV = if (vendored) "CARGO_HOME=rust/target/home" else "",
  CARGO_FLAGS = if (vendored) "--offline --config rust/vendor/config.toml" else "",
  LEFTOVERS = if (vendored) "rust/target rust/vendor" else ""
)
makevars <- if (windows) "src/Makevars.win" else "src/Makevars"
lines <- readLines(paste0(makevars, ".in"))
for (name in names(values)) {
  lines <- gsub(paste0("@", name, "@"), values[[name]], lines, fixed = TRUE)
}
writeBin(charToRaw(paste0(lines, "\n", collapse = "")), makevars)
