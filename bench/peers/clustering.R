dbscan <- function(points, radius, minPoints) {
  loadNamespace("dbscan")
  function() dbscan::dbscan(points, eps = radius, minPts = minPoints)$cluster - 1
}
