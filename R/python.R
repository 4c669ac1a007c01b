# The bridge to the Python code, which holds all that is not written twice.

.onLoad <- function(libname, pkgname) {
  listed <- system.file("python", "tutor", "dependencies.txt", package = pkgname)
  if (nzchar(listed)) { # run.py installs the R code alone, and brings its own Python
    packages <- scan(listed, character(), comment.char = "#", quiet = TRUE)
    reticulate::py_require(packages, python_version = ">=3.11")
  }
}

# Signals an error of class `tutor_error`, whose message names the cause and the fix.
abort <- function(...) {
  stop(errorCondition(paste0(...), class = "tutor_error"))
}

# Evaluates `code`, and turns the Python errors that are meant for users into R's.
with_tutor_errors <- function(code) {
  failure <- NULL
  value <- tryCatch(
    code,
    tutor.errors.TutorError = function(error) failure <<- error,
    python.builtin.ModuleNotFoundError = function(error) failure <<- error
  )
  # Signalled out here, the error has a short call stack, which Jupyter always prints.
  if (!is.null(failure)) stop(as_tutor_error(failure))
  value
}

as_tutor_error <- function(error) {
  reticulate::py_clear_last_error()
  text <- python_text(error)
  if (inherits(error, "python.builtin.ModuleNotFoundError")) {
    text <- paste0(
      "The Python that R chose (", reticulate::py_exe(), ") lacks a package: ", text,
      ".\nRun tutor::doctor() for the command that installs it."
    )
  }
  diverged <- inherits(error, "tutor.errors.Diverged")
  errorCondition(text, class = c(if (diverged) "tutor_diverged", "tutor_error"))
}

# Imports a module of the Python package: the copy inside this R package if there is one, or
# else the one on Python's own path, which is how run.py supplies a checkout's code.
python_module <- function(name, convert = TRUE) {
  key <- paste(name, convert)
  if (is.null(imported[[key]])) {
    start_python_in_utf8()
    bundled <- system.file("python", package = "tutor")
    imported[[key]] <- with_tutor_errors(
      if (dir.exists(bundled)) {
        reticulate::import_from_path(name, bundled, convert = convert)
      } else {
        reticulate::import(name, convert = convert)
      }
    )
  }
  imported[[key]]
}

imported <- new.env()

# A Python that starts in the C locale cannot open a name that is not ASCII. It reads the locale
# only as it starts, so it gets UTF-8 for that moment, and then the session has its own again.
start_python_in_utf8 <- function() {
  if (!in_c_locale() || reticulate::py_available()) return(invisible())
  name <- if (nzchar(Sys.getenv("LC_ALL"))) "LC_ALL" else "LC_CTYPE"
  set <- function(value) do.call(Sys.setenv, structure(list(value), names = name))
  before <- Sys.getenv(name)
  on.exit({
    if (nzchar(before)) set(before) else Sys.unsetenv(name)
    Sys.setlocale("LC_CTYPE", "C")
  })
  set(if (Sys.info()[["sysname"]] == "Darwin") "en_US.UTF-8" else "C.UTF-8")
  reticulate::py_available(initialize = TRUE)
}

python_text <- function(x) as_native(reticulate::py_str(x))
