test_that("lessons are handed out once, and a student's work stays", {
  dir <- file.path(withr::local_tempdir(), "\uc218\uc5c5 1")
  written <- copy_lessons(dir, language = "r", format = "qmd")
  expect_equal(basename(written[1]), "01-graphs.qmd")
  expect_true(all(file.exists(written)))
  expect_true("```{r}" %in% readLines(written[1]))

  writeLines("my work", written[1])
  expect_identical(copy_lessons(dir, language = "r", format = "qmd"), character())
  expect_equal(readLines(written[1]), "my work")
})

test_that("solutions come in both languages by default", {
  dir <- withr::local_tempdir()
  copy_lessons(dir, solutions = TRUE)
  expect_setequal(list.files(dir), c("python-solutions", "r-solutions"))
})

test_that("bad arguments are tutor errors", {
  dir <- withr::local_tempdir()
  expect_error(copy_lessons(dir, language = "julia"), "Choose", class = "tutor_error")
  expect_error(copy_lessons(dir, solutions = "no"), "TRUE or FALSE", class = "tutor_error")
  expect_error(copy_lessons(c(dir, dir)), "one path", class = "tutor_error")
  expect_length(list.files(dir), 0)
})
