test_that("the matching can be seen and corrected, and a gradebook filled in", {
  hand_in <- normalizePath(test_path("..", "released", "6e257af", "student_01-lesson-9.zip"))
  rubric <- normalizePath(test_path("..", "released", "6e257af", "rubric.yml"))
  withr::local_dir(withr::local_tempdir())
  dir.create("class")
  file.copy(hand_in, "class/mail.zip")
  roster <- c("Etunimi;Sukunimi;Nr", "\u00c9tudiant;Un;1001", "Student;Two;1002")
  writeLines(iconv(roster, "UTF-8", "latin1"), "roster.csv", useBytes = TRUE)
  writeLines(c("Student,ID,Section,Lab (5)", '"Two, Student",1002,A,'), "canvas.csv")
  grade <- function(...) {
    grade_submissions(
      "class", rubric = rubric, roster = "roster.csv", encoding = "latin1",
      columns = list(name = c("Etunimi", "Sukunimi"), id = "Nr"), ...
    )
  }
  expect_output(matching <- grade(match_only = TRUE), "mail.zip")
  expect_equal(matching$student, "")
  expect_false(file.exists("grades.csv"))

  matching$student <- 1002
  utils::write.csv(matching, "grades-matching.csv")
  expect_output(grades <- grade(gradebook = "canvas.csv", assignment = "Lab", attempt = "latest"))
  expect_equal(grades$student, c("Student Two", "\u00c9tudiant Un"))
  expect_equal(grades$score, c(3, 0))
  expect_equal(utils::read.csv("grades-canvas.csv")[[4]], 3)
  file.rename("class/mail.zip", "class/hw_1001_b.zip")
  unlink("grades-matching.csv")
  expect_output(matching <- grade(pattern = "hw_{id}_*", match_only = TRUE))
  expect_equal(matching$student, "\u00c9tudiant Un")
  expect_error(grade(attempt = "first"), "best or latest", class = "tutor_error")
  expect_error(grade(match_only = NA), "match_only", class = "tutor_error")
})
