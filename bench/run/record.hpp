#pragma once

#include "config/config.hpp"
#include "results/result.hpp"
#include "run/timing.hpp"

// Fills in result records.
namespace halobench::bench {

KindInfo describe_kind(const Suite& suite);
CaseId identify(const Case& one);
/// With no more than the config says of it.
Record start_record(const Case& one, const Variant& variant);
Record skipped_record(const Case& one, const Variant& variant, const std::string& reason);

/// A fault fails one of our variants. For a peer it is a finding, and the run goes on.
void record_fault(const std::string& fault, Record& record);
void record_verdict(const Verdict& verdict, Record& record);
Measurement& record_timing(const Timing& timing, Record& record);

}  // namespace halobench::bench
