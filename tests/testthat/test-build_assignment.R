source_lines <- c(
  "---", "version: 1", "---",
  "```r starter note", "dir.create('logs/note', recursive = TRUE)", "```",
  "```r solution note", "dir.create('logs/note', recursive = TRUE)",
  "writeLines('the secret', 'logs/note/note.txt')", "```"
)

local_assignment <- function(envir = parent.frame()) {
  withr::local_dir(withr::local_tempdir(.local_envir = envir), .local_envir = envir)
  writeLines(source_lines, "hw.md")
  writeLines(c(
    "version: 2", "exercises:", "  note:", "    checks:", "      - {file: note.txt, worth: 1}",
    "      - {file: note.txt, content: {contains: secret}, hidden: true, worth: 2}"
  ), "hw.yml")
}

test_that("an assignment in R alone is run, handed out and handed in", {
  local_assignment()
  expect_output(files <- build_assignment("hw.md", "out", format = "qmd"), "3 of 3.*0 of 3")
  students <- list.files("out/student", recursive = TRUE, full.names = TRUE)
  expect_equal(students, c("out/student/r/hw.qmd", "out/student/r/hw.yml"))
  expect_contains(files, students)
  expect_no_match(unlist(lapply(students, readLines)), "secret")

  withr::local_dir("out/student/r")
  dir.create("logs/note", recursive = TRUE)
  writeLines("mine", "logs/note/note.txt")
  result <- check_exercise("note", "logs/note", rubric = "hw.yml")
  expect_equal(c(result$score, result$max_score), c(1, 3))
  handed <- hand_in(name = 100000, rubric = "hw.yml")
  expect_equal(basename(handed$path), "100000-hw.zip")
  expect_equal(handed$notebook, "hw.qmd")
  expect_match(repr::repr_html(handed), 'href="100000-hw.zip" download')
  unlink("logs/note", recursive = TRUE)
  expect_equal(hand_in(name = 100000, rubric = "hw.yml")$kept, "note")
})

test_that("a mistake in the source is named with its line", {
  local_assignment()
  writeLines(sub("r solution", "r solutoin", source_lines), "hw.md")
  expect_error(build_assignment("hw.md", "out"), "line 7", class = "tutor_error")
  expect_false(dir.exists("out"))
})
