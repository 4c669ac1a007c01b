# The R package ships the same Python code, lessons and pages as the Python package. Git on Windows
# cannot keep links to them in inst/, and a configure script would need Rtools there. So they are
# copied here: R runs this file once, in the source's folder, while it installs the package.
local({
  folders <- c("python", "notebooks", "examples", "docs")
  folders <- folders[dir.exists(folders)] # run.py installs the R code alone
  if (Sys.getenv("R_PACKAGE_NAME") == "tutor") {
    stopifnot(file.copy(folders, Sys.getenv("R_PACKAGE_DIR"), recursive = TRUE))
  }
})
