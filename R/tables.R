# The one way in which a table comes from Python. The other side is python/tutor/for_r.py.

# Calls a function there, and makes data frames of the parts of its result that `tables` names.
from_python <- function(name, arguments, tables) {
  result <- with_tutor_errors(do.call(python_module("tutor.for_r")[[name]], arguments))
  result[tables] <- lapply(result[tables], as_data_frame)
  result
}

# Gives a result its class, and puts what it shows into attributes.
as_result <- function(result, class) {
  fields <- result[!names(result) %in% c("text", "html")]
  structure(fields, text = as_native(result[["text"]]), html = result[["html"]], class = class)
}

# Python sends each column as its type, its values, and where values are missing.
as_data_frame <- function(columns) {
  list2DF(lapply(columns, function(column) {
    if (column$type == "raw") {
      return(I(lapply(column$values, as.raw)))
    }
    values <- as.vector(unlist(column$values), column$type)
    values[as.integer(column$missing)] <- NA
    as_native(values)
  }))
}
