// Walks two snapshots side by side and lists where they differ. The `outputs` and `effects`
// oracles both ask this question, of different regions.
#pragma once

#include <cstdint>
#include <vector>

#include "oracles/fields.h"
#include "oracles/trace/snapshot.h"

namespace branchsmith::oracles {

enum class Aspect : std::uint8_t {
  kType,
  kAtom,
  kFloat,
  kMembers,
  kOrder,
  kIdentity,  // one object on one side, two on the other
  kOrigin,    // changed in place on one side, replaced on the other
  kDtype,
  kDevice,
  kShape,
  kRequiresGrad,
  kValues,  // the bits differ, which may still be rounding
  kStrides,
  kFreeStrides,   // only strides that nothing promises
  kInnerStrides,  // of a tensor that an object keeps for itself, such as a cache
  kSharing,
};

// Whether the two sides have the same form there, and only hold other numbers or text.
inline bool IsAboutNumbers(Aspect aspect) {
  return aspect == Aspect::kAtom || aspect == Aspect::kFloat || aspect == Aspect::kValues;
}

struct Difference {
  Aspect aspect = Aspect::kType;
  int left = 0;  // a node of each snapshot
  int right = 0;
  int other_left = -1;  // kIdentity and kSharing are about two nodes
  int other_right = -1;
  BRANCHSMITH_FIELDS(aspect, left, right, other_left, other_right)
};

struct Comparison {
  std::vector<Difference> differences;  // shallow ones first
  std::vector<int> partner;             // the right node for each left one, or -1
  // Left nodes that could not be matched with what the right side has there.
  std::vector<int> lazy;       // one side has an iterator's items, and the other has yet to
  std::vector<int> unmatched;  // for any other reason
};

// `same_start` says that both calls began from snapshots of one structure, so that Node::origin
// means the same on both sides.
Comparison Compare(const Snapshot& left, const Snapshot& right, bool same_start);

}  // namespace branchsmith::oracles
