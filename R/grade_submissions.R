#' Grade a class
#'
#' Shows who is who, grades each student's logs by a rubric, and writes a CSV, a class page and a
#' feedback page for each student. It runs no student's code and changes no submission. A bad
#' submission gets a row that says why, and leaves the others alone.
#'
#' To correct who is who, edit the column `student` in `grades-matching.csv`. Write marks given by
#' hand into `grades-by-hand.csv`. Grading again keeps both.
#'
#' @param submissions A folder or zip with the students' hand-ins, such as a download from Canvas,
#'   Moodle, Blackboard or GitHub Classroom.
#' @param ... Must be empty, so that the options are named.
#' @param lesson The number of the lesson whose rubric to use.
#' @param rubric A rubric file of your own, in place of `lesson`.
#' @param roster A CSV or `.xlsx` file that says who is in the class.
#' @param output The CSV to write. The other files go beside it, and start with its name.
#' @param gradebook Canvas's gradebook export or Moodle's grading worksheet. A copy is filled in,
#'   and a zip of feedback is made. It also serves as the roster.
#' @param assignment The title of the column to fill in Canvas's export.
#' @param columns The roster's `name`, `id`, `login` and `group` columns, as in
#'   `list(name = c("First", "Last"), id = "Number")`.
#' @param pattern How to read unusual file names, as in `"cs101_{id}_*"`. It can hold `{id}`,
#'   `{name}`, and `*` for any other text.
#' @param encoding The encoding of any of your files that is not Unicode, such as `"cp1250"`.
#' @param attempt Which of a student's attempts counts: `"best"` or `"latest"`.
#' @param match_only Whether to stop after showing who is who.
#' @param force Whether to replace other files at the outputs' names, such as another lesson's
#'   grades.
#' @return A data frame with the columns `student`, `score`, `max_score`, one for each exercise,
#'   `problem`, `id` and `submission`. With `match_only`, its columns are `hand_in`, `student`,
#'   `found` and `why`.
#' @seealso [hand_in()], [check_exercise()]
#' @examples
#' \donttest{
#' submissions <- tempfile()
#' dir.create(file.path(submissions, "student_01"), recursive = TRUE)
#' grade_submissions(submissions, lesson = 1, output = file.path(tempdir(), "grades.csv"))
#' }
#' @export
grade_submissions <- function(submissions, ..., lesson = NULL, rubric = NULL, roster = NULL,
                              output = "grades.csv", gradebook = NULL, assignment = NULL,
                              columns = NULL, pattern = NULL, encoding = NULL, attempt = "best",
                              match_only = FALSE, force = FALSE) {
  check_no_dots(...)
  options <- list(
    submissions = one_path(submissions), lesson = optional(lesson, one_text),
    rubric = optional(rubric, one_path), roster = optional(roster, one_path),
    output = one_path(output), gradebook = optional(gradebook, one_path),
    assignment = optional(assignment, one_text), columns = optional(columns, headers_by_role),
    pattern = optional(pattern, one_text), encoding = optional(encoding, one_text),
    attempt = one_text(attempt), match_only = one_flag(match_only), force = one_flag(force)
  )
  is_watched <- interactive() || isTRUE(getOption("jupyter.in_kernel")) || isatty(stdout())
  write <- function(text) {
    cat(text)
    utils::flush.console()
  }
  console <- list(write, is_watched, function(line) message(line))
  from_python("grade_submissions", c(list(console), options), "table")$table
}

headers_by_role <- function(x, name) {
  if (is.null(names(x)) || !all(nzchar(names(x)))) {
    refuse(name, 'a named list such as list(name = c("First", "Last"), id = "Number")', x)
  }
  lapply(as.list(x), function(headers) unname(lapply(headers, one_text, name = name)))
}
