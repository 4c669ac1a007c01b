rubric_lines <- c(
  "version: 1",
  "exercises:",
  "  9.1:",
  "    points: 2",
  "    checks:",
  "      - {scalar: loss, step_gap: 1, last: {below: 0.3}, hint: Train for longer.}"
)

local_course <- function(envir = parent.frame()) {
  withr::local_dir(withr::local_tempdir(.local_envir = envir), .local_envir = envir)
  writeLines(rubric_lines, "r.yml")
  load_tensorflow()
}

solve_in_r <- function(folder, steps) {
  tf <- tensorflow::tf
  writer <- tf$summary$create_file_writer(file.path(getwd(), folder, "logs", "9.1"))
  for (step in seq_len(steps)) with(writer$as_default(), tf$summary$scalar("loss", 1 / step, step))
  writer$close()
}

test_that("check_exercise() reports unsolved, wrong and right work", {
  local_course()
  check <- function() check_exercise("9.1", "logs/9.1", rubric = "r.yml")
  expect_false(check()$passed)
  expect_output(print(check()), "There is no folder logs/9.1 yet")
  solve_in_r(".", 2)
  expect_equal(check()$checks$found, "the last value is 0.5")
  expect_equal(check()$hint, "Train for longer.")
  expect_match(repr::repr_html(check()), "<b>Hint:</b> Train for longer.")
  unlink("logs", recursive = TRUE)
  solve_in_r(".", 4)
  expect_true(check()$passed)
  expect_error(check_exercise("9.2", "logs", rubric = "r.yml"), "9.1", class = "tutor_error")
  expect_error(check_exercise("9.1", c("a", "b")), "`log_dir` must be", class = "tutor_error")
})

test_that("R and Python hand-ins earn the same score", {
  local_course()
  name <- "\ud559\uc0dd"
  expect_null(hand_in(9, rubric = "r.yml")$path)
  solve_in_r(".", 4)
  from_r <- hand_in(9, name = name, rubric = "r.yml")
  expect_equal(from_r$passed, c("9.1" = TRUE))
  expect_output(print(from_r), "Hand in this file")
  dir.create("class")
  file.rename(from_r$path, file.path("class", basename(from_r$path)))
  reticulate::py_run_string(local = TRUE, paste(
    "import os, tensorflow as tf, tutor",
    "writer = tf.summary.create_file_writer(os.path.abspath('py/logs/9.1'))",
    "with writer.as_default():",
    "    for step in range(1, 5): tf.summary.scalar('loss', 1 / step, step)",
    "writer.close()",
    "tutor.hand_in(9, log_dir='py/logs', rubric='r.yml').path.rename('class/python.zip')",
    sep = "\n"
  ))
  writeLines(enc2utf8(c("student", name, "python", "absent")), "roster.csv", useBytes = TRUE)

  withr::local_options(jupyter.in_kernel = TRUE)
  expect_output(
    grades <- grade_submissions("class", rubric = "r.yml", roster = "roster.csv"),
    "100%.*Graded 2 submissions"
  )
  expect_s3_class(grades, "data.frame")
  expect_equal(grades$student, c("absent", "python", name))
  expect_equal(grades$score, c(0, 2, 2))
  expect_equal(grades$problem, c("Nothing was handed in.", "", ""))
  expect_equal(utils::read.csv("grades.csv", fileEncoding = "UTF-8-BOM")$exercise_9.1, c(0, 2, 2))
  expect_error(grade_submissions("class"), "either a lesson", class = "tutor_error")
})
