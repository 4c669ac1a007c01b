#' Check an exercise
#'
#' Checks the log that an exercise wrote, never its code, so R and Python answers are judged alike.
#' Unsolved or missing work is no error. The result says when the log was written, and whether it
#' is unchanged since the last check, as it is after a cell that failed.
#'
#' @param exercise The exercise's name, such as `"3.2"`.
#' @param log_dir The folder that it wrote to.
#' @param ... Must be empty, so that the options are named.
#' @param rubric A rubric file of your own, in place of the lesson's.
#' @param locale `"ko"`, `"ru"` or `"es"`, to translate a lesson's hints.
#' @return A list that prints what passed, what is missing and a hint. Its fields are `exercise`,
#'   `title`, `passed`, `checks` (a data frame with `check`, `passed` and `found`), `problem` (why
#'   there was nothing to check), `hint`, and the marks so far as `score` and `max_score`.
#' @seealso [hand_in()]
#' @examples
#' \donttest{
#' result <- check_exercise("1.1", file.path(tempdir(), "logs", "1.1"))
#' result
#' result$passed
#' }
#' @export
check_exercise <- function(exercise, log_dir, ..., rubric = NULL, locale = NULL) {
  check_no_dots(...)
  exercise <- one_text(exercise)
  log_dir <- one_path(log_dir)
  rubric <- optional(rubric, one_path)
  locale <- optional(locale, one_text)
  result <- with_tutor_errors(python_module("tutor.classroom.student.exercise")$check_exercise(
    exercise, log_dir,
    rubric = rubric, locale = locale
  ))
  column <- function(name, type) vapply(result$checks, function(check) check[[name]], type)
  checks <- data.frame(
    check = column("check", ""), passed = column("passed", NA), found = column("found", "")
  )
  structure(
    list(
      exercise = result$exercise, title = result$title, passed = result$passed, checks = checks,
      problem = result$problem, hint = result$hint, score = result$score,
      max_score = result$max_score
    ),
    text = reticulate::py_repr(result), html = result$`_repr_html_`(), class = "tutor_exercise"
  )
}

#' @export
format.tutor_exercise <- function(x, ...) attr(x, "text")

#' @export
print.tutor_exercise <- function(x, ...) {
  writeLines(format(x))
  invisible(x)
}

# What Jupyter shows.
#' @exportS3Method repr::repr_html
repr_html.tutor_exercise <- function(obj, ...) attr(obj, "html") # nolint: object_name_linter.
