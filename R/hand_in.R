#' Make the zip to hand in
#'
#' `hand_in(3)` packs `logs/3.1`, `logs/3.2` and so on, and your saved notebook, into
#' `lesson-3.zip` beside `log_dir`. It says which exercises pass, and gives a download link in
#' Jupyter. Run it again whenever you have changed an answer. If an exercise did better in the
#' earlier zip than it does now, its earlier log is kept, and the result says so.
#'
#' @param lesson The lesson's number. An assignment needs only `rubric`.
#' @param ... Must be empty, so that the options are named.
#' @param name Your name, as your instructor's list has it. The file is then `NAME-lesson-3.zip`.
#' @param id Your student number or user name.
#' @param log_dir The folder that holds the exercises' folders.
#' @param rubric The rubric file, for an assignment or a lesson that has its own.
#' @param notebook The notebook to pack. The default is the one that checks these exercises.
#' @param force Replace the zip with today's logs, whatever it holds?
#' @return A list with `path`, which is `NULL` if no exercise has a log yet; `passed`, a logical
#'   vector named by exercise; `kept`, the exercises taken from the earlier zip; and `notebook`,
#'   the name of the notebook in the zip.
#' @seealso [check_exercise()], [grade_submissions()]
#' @examples
#' \donttest{
#' log_dir <- file.path(tempfile(), "logs")
#' dir.create(log_dir, recursive = TRUE)
#' hand_in(1, log_dir = log_dir)
#' }
#' @export
hand_in <- function(lesson = NULL, ..., name = NULL, id = NULL, log_dir = "logs", rubric = NULL,
                    notebook = NULL, force = FALSE) {
  check_no_dots(...)
  arguments <- list(
    lesson = optional(lesson, one_text), name = optional(name, one_text),
    id = optional(id, one_text), log_dir = one_path(log_dir), rubric = optional(rubric, one_path),
    notebook = optional(notebook, one_path), force = one_flag(force)
  )
  module <- python_module("tutor.classroom.student.hand_in")
  result <- with_tutor_errors(do.call(module$hand_in, arguments))
  path <- if (!is.null(result$path)) python_text(result$path)
  structure(
    list(
      path = path, passed = unlist(result$passed), kept = as.character(result$kept),
      notebook = result$notebook
    ),
    text = python_text(result), html = result$`_repr_html_`(), class = "tutor_hand_in"
  )
}

#' @export
format.tutor_hand_in <- function(x, ...) attr(x, "text")

#' @export
print.tutor_hand_in <- function(x, ...) {
  writeLines(format(x))
  invisible(x)
}

# What Jupyter shows.
#' @exportS3Method repr::repr_html
repr_html.tutor_hand_in <- function(obj, ...) attr(obj, "html") # nolint: object_name_linter.
