# FKSUM's h is the scale of its kernel, where kernelkit's bandwidth is the standard deviation.

exact_density <- function(x, bandwidth) {
  loadNamespace("FKSUM")
  function() FKSUM::fk_density(x, h = bandwidth / 2, from = -6, to = 6, ngrid = 1024)$y
}

density_grid <- function(x, bandwidth) {
  function() density(x, bw = bandwidth, n = 1024, from = -6, to = 6)$y
}

density_grid_by_rule <- function(x) density_grid(x, "SJ")

validated_smoother <- function(x, y) {
  loadNamespace("FKSUM")
  function() FKSUM::fk_regression(x, y, h = "cv", from = min(x), to = max(x), ngrid = 1000)$y_fitted
}

plug_in_smoother <- function(x, y) {
  loadNamespace("KernSmooth")
  function() KernSmooth::locpoly(x, y, bandwidth = KernSmooth::dpill(x, y), gridsize = 1000)$y
}
