#' Compare two logs
#'
#' Says whether two TensorBoard logs match, and if not, where they first differ and what is likely
#' to have caused it. It reads every record and does not load TensorFlow.
#'
#' @param a,b The logs: each a folder, an event file or a zip. Give neither to compare the two
#'   demos' logs, `tmp/mnist_logs/python` and `tmp/mnist_logs/r`.
#' @param ... Not used. The options that follow must be named.
#' @param level `"tags"` compares runs, tags, their kinds and the graph's name scopes. `"steps"`
#'   adds each tag's steps, and `"values"` every value, bit for bit.
#' @param rtol,atol At level `"values"`, accept numbers within this relative or this absolute
#'   distance.
#' @param tags,exclude Compare only, or leave out, the tags that match patterns such as
#'   `"layer1/*"`. The graph goes by the name `"graph"`.
#' @param runs The names in `b` of runs in `a`, as in `c(test = "validation")`.
#' @param graph Also compare what the graphs compute: ops, edges, dtypes, shapes, attributes and
#'   constants, whatever names TensorFlow made up.
#' @return A list of class `tutor_validation`, which prints as a report. It has `ok` (the logs
#'   match), `identical` (they match bit for bit), the data frames `first_divergence`, `differences`
#'   and `causes`, the character vector `notes` and the counts in `compared`. If there is nothing to
#'   compare, the error has class `tutor_error`.
#' @examples
#' \donttest{
#' load_tensorflow()
#' tf <- tensorflow::tf
#' logs <- file.path(tempfile(), c("a", "b"))
#' for (i in 1:2) {
#'   writer <- tf$summary$create_file_writer(logs[i])
#'   with(writer$as_default(), tf$summary$scalar("loss", 1 / i, step = 1L))
#'   writer$close()
#' }
#' validate_logs(logs[1], logs[2])$ok
#' validate_logs(logs[1], logs[2], level = "values")
#' }
#' @export
validate_logs <- function(a = NULL, b = NULL, ..., level = "tags", rtol = 0, atol = 0,
                          tags = NULL, exclude = NULL, runs = NULL, graph = FALSE) {
  check_no_dots(...)
  arguments <- list(
    optional(a, one_path), optional(b, one_path),
    level = one_text(level), rtol = one_number(rtol, 0), atol = one_number(atol, 0),
    tags = unname(texts(tags)), exclude = unname(texts(exclude)), runs = texts(runs),
    graph = one_flag(graph)
  )
  result <- from_python("validate_logs", arguments, c("first_divergence", "differences", "causes"))
  result$notes <- as.character(result$notes)
  result$compared <- unlist(result$compared)
  as_result(result, "tutor_validation")
}

#' @export
format.tutor_validation <- function(x, ...) {
  attr(x, "text")
}

#' @export
print.tutor_validation <- function(x, ...) {
  writeLines(format(x))
  invisible(x)
}
