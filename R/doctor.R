#' Check the R, Python and Jupyter set-up
#'
#' Says which Python R chose and why, and checks the versions, the Jupyter kernels and the data.
#' Each problem comes with the command that fixes it. Python is tried in other processes, so this
#' works when Python or TensorFlow is missing or broken, and you can still choose another Python.
#'
#' If R has no Python yet, reticulate builds one first, which needs the network.
#'
#' @return A list that prints as `tutor doctor` does, with `healthy`, which is `TRUE` when there
#'   are no problems, and `checks`, a data frame with `name`, `status` (`"ok"`, `"note"` or
#'   `"problem"`), `detail` and `fix`.
#' @examples
#' \donttest{
#' doctor()
#' }
#' @export
doctor <- function() {
  python <- python_for_r(build = TRUE)
  checks <- rbind(r_checks(python), if (nzchar(python$path)) python_checks(python$path))
  structure(
    list(healthy = !any(checks$status == "problem"), checks = checks),
    class = "tutor_checkup"
  )
}

#' @export
print.tutor_checkup <- function(x, ...) {
  for (check in split(x$checks, seq_len(nrow(x$checks)))) {
    lines <- strwrap(encodeString(paste0(check$name, ": ", check$detail)), width = 90)
    lines <- gsub("\\\\", "\\", lines, fixed = TRUE) # a Windows path keeps single backslashes
    writeLines(paste0(c(format(check$status, width = 8), rep(indent, length(lines) - 1)), lines))
    if (nzchar(check$fix)) writeLines(paste0(indent, "Fix: ", check$fix))
  }
  problems <- sum(x$checks$status == "problem")
  found <- sprintf(ngettext(problems, "Found %d problem.", "Found %d problems."), problems)
  writeLines(c("", if (problems == 0) "All is well." else found))
  invisible(x)
}

indent <- strrep(" ", 10)
