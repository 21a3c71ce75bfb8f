# Times one function of bench/peers/*.R. Exits with 3 if a package that it needs is not installed.
arguments <- commandArgs(trailingOnly = TRUE)
folder <- arguments[3]
budget <- as.numeric(arguments[4])

read <- function(name, entry) {
  if (!is.list(entry)) return(entry)
  path <- file.path(folder, paste0(name, ".f64"))
  values <- readBin(path, "double", file.size(path) / 8)
  if (entry$columns > 0) matrix(values, ncol = entry$columns) else values
}

status_kb <- function(field) {
  if (!file.exists("/proc/self/status")) return(0)
  as.numeric(gsub("\\D", "", grep(field, readLines("/proc/self/status"), value = TRUE)))
}

work <- tryCatch({
  index <- jsonlite::read_json(file.path(folder, "inputs.json"))
  source(arguments[1])
  do.call(arguments[2], Map(read, names(index), index))
}, packageNotFoundError = function(error) quit(status = 3))

resident <- status_kb("VmRSS")
times <- c()
while (length(times) == 0 || (sum(times) < budget && length(times) < 200) ||
       (length(times) < 2 && sum(times) < 5 * budget)) {
  start <- Sys.time()
  answer <- work()
  times <- c(times, 1000 * as.numeric(Sys.time() - start, units = "secs"))
  if (length(times) == 1) {
    peak <- (status_kb("VmHWM") - resident) / 1024
    writeBin(as.double(answer), file.path(folder, "answer.f64"))
  }
}
jsonlite::write_json(list(ms = min(times), peakMb = peak), file.path(folder, "result.json"), auto_unbox = TRUE)
