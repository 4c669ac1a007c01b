# Arguments and tables on their way to and from the Python code that reads logs.

log_path <- function(path, name) {
  if (!is.character(path) || length(path) != 1 || is.na(path)) {
    abort("`", name, "` must be one path, to a folder, an event file or a zip.")
  }
  enc2utf8(path.expand(path))
}

check_no_dots <- function(...) {
  if (...length() > 0) {
    name <- c(names(list(...)), "")[1]
    if (nzchar(name)) abort("There is no option `", name, "`. Check its spelling.")
    abort("There are too many unnamed arguments. Give each option with its name.")
  }
}

# Python sends each column as its type, its values, and where values are missing.
as_data_frame <- function(columns) {
  list2DF(lapply(columns, function(column) {
    if (column$type == "raw") {
      return(I(lapply(column$values, as.raw)))
    }
    values <- as.vector(unlist(column$values), column$type)
    values[as.integer(column$missing)] <- NA
    values
  }))
}
