wrk.method = "POST"
wrk.body = string.rep("x", 100000)
wrk.headers["Content-Type"] = "application/x-protobuf"
wrk.headers["Authorization"] = "Bearer %s"

-- Prints the requests, the failures, the microseconds in all, and those of the 99th percentile.
function done(summary, latency)
  local errors = summary.errors
  local failures = errors.connect + errors.read + errors.write + errors.status + errors.timeout
  print("result", summary.requests, failures, summary.duration, latency:percentile(99))
end
