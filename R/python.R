# The bridge to the Python code, which holds all that is not written twice.

# pyproject.toml declares the same list.
python_requirements <- c(
  "tensorflow>=2.20", "tensorboard>=2.20", "filelock", "google-crc32c", "jinja2", "matplotlib",
  "nbformat", "numpy", "pandas", "pillow", "protobuf", "psutil", "pyyaml", "tqdm"
)

.onLoad <- function(libname, pkgname) {
  reticulate::py_require(python_requirements, python_version = ">=3.11")
}

# Signals an error of class `tutor_error`, whose message names the cause and the fix.
abort <- function(..., class = NULL) {
  stop(errorCondition(paste0(...), class = c(class, "tutor_error")))
}

# Evaluates `code`, and turns the Python errors that are meant for users into R's.
with_tutor_errors <- function(code) {
  tryCatch(code, tutor.errors.TutorError = function(error) {
    reticulate::py_clear_last_error()
    diverged <- inherits(error, "tutor.errors.Diverged")
    abort(reticulate::py_str(error), class = if (diverged) "tutor_diverged")
  }, python.builtin.ModuleNotFoundError = function(error) {
    abort(
      "The Python that R chose (", reticulate::py_exe(), ") lacks a package: ",
      reticulate::py_str(error), ".\nRun tutor::doctor() for the command that installs it."
    )
  })
}

# Imports a module of the Python package: the copy inside this R package if there is one, or
# else the one on Python's own path, which is how run.py supplies a checkout's code.
python_module <- function(name, convert = TRUE) {
  bundled <- system.file("python", package = "tutor")
  with_tutor_errors(
    if (dir.exists(bundled)) {
      reticulate::import_from_path(name, bundled, convert = convert)
    } else {
      reticulate::import(name, convert = convert)
    }
  )
}
