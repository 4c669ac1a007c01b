#' Build an assignment of your own
#'
#' Writes `student` and `instructor` under `dir`, from one source and its rubric. Students get the
#' notebooks and the public checks. The instructor gets the solutions, the whole rubric and an
#' autograder for Gradescope. It first runs the notebooks, which for R needs the package IRkernel.
#' Unless the solutions pass every check and the starters do not, it stops and writes nothing.
#'
#' @param source A Markdown file in the format of the lessons.
#' @param ... Must be empty, so that the options are named.
#' @param run `FALSE` runs nothing, and so records none of the solutions' curves.
#' @param rubric The rubric. The default is the source's name with `.yml`.
#' @param language `"python"` or `"r"`. The default is each language that the source has.
#' @param example First write the worked example to `source`, and its rubric beside it?
#' @param force Replace files that were changed since the last build?
#' @inheritParams copy_lessons
#' @return The paths of the files, invisibly.
#' @seealso [check_exercise()], [hand_in()], [grade_submissions()]
#' @examples
#' \donttest{
#' folder <- tempfile()
#' build_assignment(file.path(folder, "cnn.md"), folder, example = TRUE, run = FALSE)
#' }
#' @export
build_assignment <- function(source, dir, ..., run = TRUE, rubric = NULL, language = NULL,
                             format = "ipynb", install_from = NULL, example = FALSE,
                             force = FALSE) {
  check_no_dots(...)
  arguments <- list(
    one_path(source), one_path(dir),
    run = one_flag(run), rubric = optional(rubric, one_path),
    language = optional(language, one_text), format = one_text(format),
    install_from = optional(install_from, one_path), example = one_flag(example),
    force = one_flag(force)
  )
  module <- python_module("tutor.classroom.author.assign")
  # The R kernel is a new process, and must find the packages that this one has.
  libraries <- paste(.libPaths(), collapse = .Platform$path.sep)
  reticulate::import("os", convert = FALSE)$environ$update(list(R_LIBS = libraries))
  show <- function(text) {
    cat(text)
    utils::flush.console()
  }
  written <- with_tutor_errors(do.call(module$build_for_r, c(show, arguments)))
  invisible(vapply(written, python_text, ""))
}
