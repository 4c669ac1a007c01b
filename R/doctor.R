#' Check the R, Python and Jupyter set-up
#'
#' Says which Python R chose and why, and checks the versions, the Jupyter kernels and the data.
#' Each problem comes with the command that fixes it. Python is tried in other processes, so this
#' works when Python or TensorFlow is missing or broken, and you can still choose another Python.
#'
#' If R has no Python yet, reticulate builds one first, which needs the network.
#'
#' @return A list that prints as `tutor doctor` does, with `healthy`, which is `TRUE` when there
#'   are no problems, and `checks`, a data frame with `name`, `status` (`"ok"`, `"note"` or
#'   `"problem"`), `detail` and `fix`.
#' @examples
#' \donttest{
#' doctor()
#' }
#' @export
doctor <- function() {
  python <- python_for_r(build = TRUE)
  checks <- rbind(r_checks(python), if (nzchar(python$path)) python_checks(python$path))
  structure(
    list(healthy = !any(checks$status == "problem"), checks = checks),
    class = "tutor_checkup"
  )
}

#' @export
print.tutor_checkup <- function(x, ...) {
  for (check in split(x$checks, seq_len(nrow(x$checks)))) {
    lines <- strwrap(encodeString(paste0(check$name, ": ", check$detail)), width = 90)
    lines <- gsub("\\\\", "\\", lines, fixed = TRUE) # a Windows path keeps single backslashes
    writeLines(paste0(c(format(check$status, width = 8), rep(indent, length(lines) - 1)), lines))
    if (nzchar(check$fix)) writeLines(paste0(indent, "Fix: ", check$fix))
  }
  problems <- sum(x$checks$status == "problem")
  found <- sprintf(ngettext(problems, "Found %d problem.", "Found %d problems."), problems)
  writeLines(c("", if (problems == 0) "All is well." else found))
  invisible(x)
}

indent <- strrep(" ", 10)

# What `tutor doctor` runs. Its argument is its own Python, which it has checked already.
print_for_python <- function() {
  python <- python_for_r(build = FALSE)
  checks <- r_checks(python)
  # A virtual environment's Python is a link, so the folders tell two of them apart.
  folders <- normalizePath(dirname(c(python$path, commandArgs(TRUE))), mustWork = FALSE)
  if (nzchar(python$path) && folders[1] != folders[2]) {
    more <- python_checks(python$path, only_packages = TRUE)
    more$name <- paste("R's", more$name)
    checks <- rbind(checks, more)
  }
  writeLines(enc2utf8(jsonlite::toJSON(checks)), useBytes = TRUE)
}

check_row <- function(name, status, detail, fix = "") {
  data.frame(name, status, detail = gsub("\\s+", " ", trimws(detail)), fix)
}

use_managed_python <- paste(
  'Restart R, and first of all run: Sys.setenv(RETICULATE_PYTHON = "managed")',
  "(or put RETICULATE_PYTHON=managed in ~/.Renviron)"
)

# The `path` of the Python that R uses or would use ("" if there is none), and a `check` on it.
# Only with `build = TRUE` does reticulate download a Python of its own.
python_for_r <- function(build) {
  result <- function(path, ...) list(path = path, check = check_row("Python for R", ...))
  config <- tryCatch(discover_python(), error = identity)
  if (inherits(config, "error")) {
    return(result("", "problem", conditionMessage(config), use_managed_python))
  }
  if (is.null(config) && !build) {
    detail <- "reticulate's own, which it builds on first use, because nothing names another"
    return(result("", "note", detail, "To build and check it, in R: tutor::doctor()"))
  }
  if (is.null(config)) config <- tryCatch(reticulate::py_config(), error = identity)
  if (inherits(config, "error")) {
    detail <- paste("reticulate could not build one:", conditionMessage(config))
    fix <- "Connect to the network and try again; or, in a clone of tutor: python3 run.py exec R"
    return(result("", "problem", detail, fix))
  }
  detail <- paste0(config$python, ", because ", reason_for(config))
  if (numeric_version(config$version) < "3.11") {
    detail <- paste0(detail, ". It is version ", config$version, ", but 3.11 is needed")
    return(result("", "problem", detail, use_managed_python))
  }
  result(config$python, "ok", detail)
}

# Starts no Python in this session. NULL means that reticulate would build its own.
discover_python <- function() {
  if (reticulate::py_available()) {
    return(reticulate::py_config())
  }
  old <- options(try.outFile = nullfile())
  on.exit(options(old))
  config <- suppressWarnings(reticulate::py_discover_config())
  named <- Sys.getenv("RETICULATE_PYTHON")
  # reticulate passes over a Python that does not start, and takes the next.
  if (!named %in% c("", "managed") && !identical(config$forced, "RETICULATE_PYTHON")) {
    abort("RETICULATE_PYTHON names ", named, ", which does not start")
  }
  if (is.null(config) && tolower(Sys.getenv("RETICULATE_USE_MANAGED_VENV")) %in% c("false", "no")) {
    abort("there is none, and RETICULATE_USE_MANAGED_VENV keeps reticulate from building one")
  }
  config
}

reason_for <- function(config) {
  forced <- c(config$forced, "")[1]
  if (isTRUE(config$ephemeral)) {
    "reticulate built it for the packages that R asked for"
  } else if (grepl("^[A-Z]+_[A-Z_]+$", forced)) {
    paste("the environment variable", forced, "names it")
  } else if (startsWith(forced, "import(") || forced == "") {
    "reticulate looks for an environment of that name before it builds its own"
  } else {
    paste("of", forced)
  }
}

r_checks <- function(python) {
  imports <- utils::packageDescription("tutor")$Imports
  packages <- lapply(c("reticulate", "tensorflow", "tutor"), function(package) {
    name <- paste("R package", package)
    floor <- regmatches(imports, regexec(paste(package, "\\(>= ([0-9.]+)"), imports))[[1]][2]
    version <- tryCatch(utils::packageVersion(package), error = function(error) NULL)
    if (!is.null(version) && (is.na(floor) || version >= floor)) {
      return(check_row(name, "ok", format(version)))
    }
    detail <- if (is.null(version)) "not installed" else paste(version, "is too old")
    check_row(name, "problem", detail, sprintf('In R: install.packages("%s")', package))
  })
  rbind(
    check_row("R", "ok", paste0(getRversion(), ", at ", R.home())),
    do.call(rbind, packages),
    python$check,
    if (nzchar(python$path)) tensorflow_from_r(python$path)
  )
}

# TensorFlow may work in Python and yet fail inside R, whose libraries it then shares.
tensorflow_from_r <- function(python) {
  said <- run_script(file.path(R.home("bin"), "Rscript"), deparse(bquote({
    .libPaths(.(.libPaths()))
    Sys.setenv(RETICULATE_PYTHON = .(python), RETICULATE_CHECK_REQUIRED_PACKAGES = "false")
    tryCatch(tutor::load_tensorflow(), error = function(error) {
      writeLines(paste("Error:", sub("\n.*", "", conditionMessage(error))))
      quit()
    })
    writeLines(paste("1 + 2 =", as.numeric(tensorflow::tf$add(1, 2))))
  })))
  if ("1 + 2 = 3" %in% said) {
    return(check_row("TensorFlow from R", "ok", "it loads and computes"))
  }
  fix <- paste("Mend that Python's problems. If it has none:", use_managed_python)
  check_row("TensorFlow from R", "problem", last_error(said), fix)
}

python_checks <- function(python, only_packages = FALSE) {
  code <- c(
    "import sys; sys.path[0] = sys.argv[1] or sys.path[0]",
    sprintf("import tutor.checkup; tutor.checkup.print_for_r(%d)", only_packages)
  )
  said <- run_script(python, code, system.file("python", package = "tutor"))
  answer <- said[startsWith(said, "[{")]
  if (length(answer) == 1) return(jsonlite::fromJSON(answer))
  check_row("Python", "problem", last_error(said), use_managed_python)
}

# All that the program prints, with the attribute `status` if it failed.
run_script <- function(program, code, ...) {
  folder <- tempfile()
  dir.create(folder)
  on.exit(unlink(folder, recursive = TRUE))
  script <- file.path(folder, "check")
  writeLines(code, script)
  arguments <- shQuote(c(script, ...))
  said <- tryCatch(
    suppressWarnings(system2(program, arguments, stdout = TRUE, stderr = TRUE, timeout = 600)),
    error = function(error) structure(conditionMessage(error), status = 127)
  )
  structure(iconv(said, "UTF-8", "UTF-8", sub = "?"), status = attr(said, "status"))
}

last_error <- function(said) {
  errors <- grep("Error|caught|Illegal|Abort", said, value = TRUE)
  sub("^Error: ", "", utils::tail(c("it crashed or gave no answer", errors), 1))
}
