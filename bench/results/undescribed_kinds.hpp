#pragma once

namespace halobench::bench {

/// The `kinds` of a file that has none: one saved by 0.3.0 or earlier, or one of published figures.
/// It describes those files, so it stays as it is when a suite changes.
inline constexpr const char* undescribed_kinds = R"json({
 "assignment": {
  "columns": [
   {"header": "Quota excess", "key": "quota_excess", "unit": "count"},
   {"header": "Agents that differ", "key": "agents_that_differ", "unit": "count"},
   {"header": "Distinct results", "key": "distinct_results", "unit": "count"}],
  "defaults": {"communities": 1000, "max_quota": 7, "oversubscribe": false, "batch": 1,
   "cache": "warm"},
  "sampling_parameters": ["repeats", "calls", "max_seconds"],
  "reproducible_variants": ["managed_serial", "copy_serial", "exact"]},
 "binning": {
  "columns": [
   {"header": "Agents that differ", "key": "agents_that_differ", "unit": "count"},
   {"header": "Picks that differ", "key": "picks_that_differ", "unit": "count"},
   {"header": "Distinct results", "key": "distinct_results", "unit": "count"}],
  "defaults": {"communities": 1000, "key": "home", "batch": 1, "cache": "warm"},
  "sampling_parameters": ["repeats", "calls", "max_seconds"],
  "reproducible_variants": ["serial", "stable"]},
 "deposit": {
  "columns": [
   {"header": "ns / particle", "key": "particles", "unit": "nanoseconds_each"},
   {"header": "Binning", "key": "binning_seconds", "unit": "seconds"},
   {"header": "First call", "key": "first_call_seconds", "unit": "seconds"},
   {"header": "Extra memory", "key": "workspace_bytes", "unit": "bytes"},
   {"header": "Rejected", "key": "rejected", "unit": "count"}],
  "defaults": {"kernel": "current", "n_cell": [255, 255], "particles_per_cell": 8.0,
   "order": "lattice", "shape_order": 2, "bad_particles": 0, "batch": 1, "cache": "warm"},
  "sampling_parameters": ["calls", "max_seconds"],
  "reproducible_variants": ["reproducible"]},
 "ghost_layout": {
  "columns": [
   {"header": "Pack", "key": "pack_seconds", "unit": "seconds"},
   {"header": "Exchange", "key": "exchange_seconds", "unit": "seconds"},
   {"header": "Unpack", "key": "unpack_seconds", "unit": "seconds"},
   {"header": "Solve", "key": "solve_seconds", "unit": "seconds"},
   {"header": "Transport", "key": "transport", "unit": "text"},
   {"header": "Error", "key": "largest_error", "unit": "scientific"}],
  "defaults": {"n": 128, "groups": 512, "transport": "auto", "batch": 1, "cache": "warm"},
  "sampling_parameters": ["datatype_seconds", "calls", "max_seconds"],
  "work_figures": ["lines_per_group"],
  "reproducible_variants": ["separate", "packed", "datatype"]},
 "halo": {
  "columns": [
   {"header": "Plan", "key": "plan_seconds", "unit": "seconds"},
   {"header": "Transport", "key": "transport", "unit": "text"},
   {"header": "Pack", "key": "pack_seconds", "unit": "seconds"},
   {"header": "Send", "key": "send_seconds", "unit": "seconds"},
   {"header": "Local", "key": "local_seconds", "unit": "seconds"},
   {"header": "Wait", "key": "wait_seconds", "unit": "seconds"},
   {"header": "Unpack", "key": "unpack_seconds", "unit": "seconds"},
   {"header": "Messages / rank", "key": "messages", "unit": "count"},
   {"header": "Sent / rank", "key": "bytes_sent", "unit": "bytes"}],
  "defaults": {"n_cell": [64, 64, 64], "max_grid_size": [32, 32, 32], "nghost": [2, 2, 2],
   "ncomp": 1, "periodic": [true,true,true], "nodal": [false,false,false], "dst_nghost": [0, 0,
   0], "padding": true, "borrowed": false, "transport": "auto", "batch": 1, "cache": "warm"},
  "sampling_parameters": ["datatype_seconds", "phases", "calls", "max_seconds"],
  "reproducible_variants": ["fill", "fill_sync", "sum_old", "sum_atomic", "sum_deterministic",
   "sum_gather"]},
 "particle_mesh": {
  "columns": [
   {"header": "ns / particle", "key": "particles", "unit": "nanoseconds_each"},
   {"header": "Extra memory", "key": "workspace_bytes", "unit": "bytes"},
   {"header": "Distinct results", "key": "distinct_results", "unit": "count"},
   {"header": "Mass error", "key": "mass_error", "unit": "scientific"},
   {"header": "Rejected", "key": "rejected", "unit": "count"}],
  "defaults": {"n_cell": [64, 64, 64], "max_grid_size": [32, 32, 32], "particles": 100000,
   "distribution": "uniform", "shape_order": 1, "bad_particles": 0, "batch": 1, "cache": "warm"},
  "sampling_parameters": ["repeats", "calls", "max_seconds"],
  "reproducible_variants": ["reproducible"]},
 "planning": {
  "columns": [
   {"header": "Boxes", "key": "boxes", "unit": "count"},
   {"header": "Own boxes", "key": "own_boxes", "unit": "count"},
   {"header": "Peers", "key": "peers", "unit": "count"},
   {"header": "Plan", "key": "plan_bytes", "unit": "bytes"},
   {"header": "Peak resident", "key": "peak_resident_bytes", "unit": "bytes"}],
  "defaults": {"box_count": [16, 16, 16], "box_size": [64, 64, 64], "nghost": [3, 3, 3],
   "planned_ranks": 64, "batch": 1, "cache": "warm"},
  "sampling_parameters": ["calls", "max_seconds"],
  "reproducible_variants": ["plan_fill", "plan_sum"]},
 "vectors": {
  "columns": [
   {"header": "Cold", "key": "cold_seconds", "unit": "seconds"},
   {"header": "Allocations, cold / warm", "key": "cold_allocations",
    "unit": "count", "second_key": "warm_allocations"},
   {"header": "Copied, cold / warm", "key": "cold_bytes_copied",
    "unit": "bytes", "second_key": "warm_bytes_copied"},
   {"header": "Page faults, cold / warm", "key": "cold_page_faults",
    "unit": "count", "second_key": "warm_page_faults"},
   {"header": "Peak resident, cold / warm", "key": "cold_peak_resident_bytes",
    "unit": "bytes", "second_key": "warm_peak_resident_bytes"},
   {"header": "Pool / peak", "key": "pool_over_peak", "unit": "ratio"},
   {"header": "Serial crossover", "key": "serial_crossover", "unit": "count"},
   {"header": "Host crossover", "key": "host_crossover", "unit": "count"}],
  "defaults": {"n_tri": 32768, "oversubscribe": false, "batch": 1, "cache": "warm"},
  "sampling_parameters": ["calls", "max_seconds"],
  "reproducible_variants": ["mirrored", "managed", "managed_mirrored", "managed_advised",
   "managed_custom", "pinned", "pooled"]}
})json";

}  // namespace halobench::bench
