#' Grade a class
#'
#' Grades each student's logs by a rubric, and writes a CSV, a class page and a feedback page for
#' each student. It runs no student's code and changes no submission. A bad submission gets a row
#' that says why, and leaves the others alone.
#'
#' @param submissions A folder with one folder or zip for each student, or a zip of those, as
#'   Canvas and Moodle export them.
#' @param ... Must be empty, so that the options are named.
#' @param lesson The number of the lesson whose rubric to use.
#' @param rubric A rubric file of your own, in place of `lesson`.
#' @param roster A CSV of the class, to add those who handed in nothing.
#' @param output The CSV to write. For `grades.csv`, the pages are `grades.html` and those in
#'   `grades-feedback`.
#' @return A data frame with the columns `student`, `score`, `max_score`, one for each exercise,
#'   `problem`, `id` and `submission`.
#' @seealso [hand_in()], [check_exercise()]
#' @examples
#' \donttest{
#' submissions <- tempfile()
#' dir.create(file.path(submissions, "student_01"), recursive = TRUE)
#' grade_submissions(submissions, lesson = 1, output = file.path(tempdir(), "grades.csv"))
#' }
#' @export
grade_submissions <- function(submissions, ..., lesson = NULL, rubric = NULL, roster = NULL,
                              output = "grades.csv") {
  check_no_dots(...)
  bar <- NULL
  on.exit(if (!is.null(bar)) close(bar))
  report <- function(done, total) {
    if (interactive() || isTRUE(getOption("jupyter.in_kernel")) || isatty(stdout())) {
      if (is.null(bar)) bar <<- utils::txtProgressBar(max = total, width = 40, style = 3)
      utils::setTxtProgressBar(bar, done)
    } else if (done > 0 && done %% 25 == 0) {
      message("Grading: ", done, " of ", total)
    }
  }
  result <- with_tutor_errors(python_module("tutor.classroom.grading.grade")$grade(
    one_path(submissions), if (!is.null(lesson)) one_value(lesson),
    if (!is.null(rubric)) one_path(rubric), if (!is.null(roster)) one_path(roster),
    one_path(output), report
  ))
  if (!is.null(bar)) close(bar)
  bar <- NULL
  writeLines(result[[2]])
  list2DF(lapply(result[[1]], unlist))
}
