test_that("one log or several give one page", {
  folder <- withr::local_tempdir(pattern = "\ub85c\uadf8 ")
  logs <- file.path(folder, c("a", "b"))
  for (log in logs) {
    dir.create(log)
    file.create(file.path(log, "events.out.tfevents.1"))
  }
  output <- file.path(folder, "report.html")
  expect_identical(expect_invisible(write_report(logs, output)), output)
  expect_true("<h1>Report on a, b</h1>" %in% readLines(output))
  write_report(logs[1], output)
  expect_true("<h1>Report on a</h1>" %in% readLines(output))

  writeLines("my notes", output)
  expect_error(write_report(logs[1], output), class = "tutor_error")
  expect_identical(readLines(output), "my notes")
  write_report(logs[1], output, force = TRUE)
  expect_true("<h1>Report on a</h1>" %in% readLines(output))

  expect_error(write_report(character(), output), "at least one log", class = "tutor_error")
  expect_error(write_report(logs, folder), "names a folder", class = "tutor_error")
  expect_error(write_report(logs, NA), "`output` must be", class = "tutor_error")
})
