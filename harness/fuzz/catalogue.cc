#include "harness/fuzz/catalogue.h"

#include <utility>

#include "harness/error.h"

namespace branchsmith::fuzz {
namespace {

// Empty if an operand has a dtype that programs lack.
std::optional<generators::Sample> SampleOf(const protocol::CatalogueSample& given) {
  generators::Sample sample{.code = given.code, .lowerings = given.lowerings};
  for (const protocol::CatalogueOperand& operand : given.operands) {
    const std::optional<generators::Dtype> dtype = generators::DtypeNamed(operand.dtype);
    if (!dtype) return std::nullopt;
    sample.operands.push_back({generators::Type::Tensor(*dtype, operand.shape),
                               {operand.low, operand.high},
                               operand.literal});
  }
  return sample;
}

std::vector<generators::CatalogueEntry> EntriesOf(
    const std::vector<protocol::CatalogueEntry>& all) {
  std::vector<generators::CatalogueEntry> entries;
  for (const protocol::CatalogueEntry& given : all) {
    generators::CatalogueEntry entry{given.name};
    for (const std::string& name : given.dtypes) {
      if (const auto dtype = generators::DtypeNamed(name)) entry.dtypes.push_back(*dtype);
    }
    for (const protocol::CatalogueSample& each : given.samples) {
      if (auto sample = SampleOf(each)) entry.samples.push_back(*std::move(sample));
    }
    if (!entry.samples.empty()) entries.push_back(std::move(entry));
  }
  return entries;
}

}  // namespace

generators::Policy WithCatalogue(generators::Policy policy, pool::Worker& worker,
                                 const pool::Notify& notify) {
  if (policy.dense_percent == 0 && policy.focus.empty()) return policy;
  const protocol::ReadCatalogueReply reply = worker.Run(protocol::ReadCatalogueRequest{});
  if (!reply.IsDone()) throw Error("cannot read torch's operators: " + reply.how);
  for (const std::string& line : reply.missing) notify(line);
  policy.catalogue = std::make_shared<generators::Catalogue>(EntriesOf(reply.operators),
                                                             EntriesOf(reply.rewrites));
  return policy;
}

}  // namespace branchsmith::fuzz
