# What doctor() prints in a new R session, since this one may have chosen its Python already.
doctor_with <- function(...) {
  withr::local_envvar(..., PYTHON_SESSION_INITIALIZED = NA)
  libraries <- deparse(call(".libPaths", .libPaths()))
  code <- c(libraries, "tutor::doctor()", "reticulate::py_available()")
  said <- run_script(file.path(R.home("bin"), "Rscript"), code)
  testthat::expect_null(attr(said, "status"))
  testthat::expect_identical(said[length(said)], "[1] FALSE") # one can still choose another
  gsub("\\s+", " ", paste(said, collapse = " "))
}

test_that("a missing or broken Python is named, with the fix", {
  broken <- withr::local_tempfile(lines = "#!/bin/sh\nexit 1")
  Sys.chmod(broken, "755")
  said <- doctor_with(RETICULATE_PYTHON = broken)
  expect_match(said, "problem Python for R: RETICULATE_PYTHON names .* does not start")
  said <- doctor_with(RETICULATE_PYTHON = tempfile())
  expect_match(said, "problem Python for R: .* does not exist Fix: .*managed")
  expect_match(said, "Found 1 problem.", fixed = TRUE)
})

test_that("a TensorFlow that kills its process is reported, and R lives", {
  folder <- withr::local_tempdir()
  writeLines("import os; os._exit(3)", file.path(folder, "tensorflow.py"))
  path <- paste(folder, Sys.getenv("PYTHONPATH"), sep = .Platform$path.sep)
  said <- doctor_with(PYTHONPATH = path)
  expect_match(said, "because the environment variable RETICULATE_PYTHON names it")
  expect_match(said, "problem TensorFlow: broken: .* Fix: .*--force-reinstall tensorflow(-cpu)?==")
  expect_match(said, "ok TensorBoard: .* ok MNIST data: .* ok R kernel: .* Found 2 problems")
})

test_that("reticulate's own Python is built only when asked, and a failure is explained", {
  local_mocked_bindings(discover_python = function() NULL)
  local_mocked_bindings(py_config = function() stop("no network"), .package = "reticulate")
  expect_identical(python_for_r(build = FALSE)$check$status, "note")
  checkup <- doctor()
  expect_false(checkup$healthy)
  expect_named(checkup$checks, c("name", "status", "detail", "fix"))
  expect_output(print(checkup), "could not build one: no network")
})

test_that("an old Python is a problem, and the reason for it is given", {
  config <- list(python = "/old/python", version = "3.8", forced = "use_python() function")
  local_mocked_bindings(discover_python = function() config)
  expect_match(python_for_r(FALSE)$check$detail, "because of use_python.* 3.11 is needed")
})
