#include "oracles/trace/structure.h"

#include <deque>
#include <string_view>
#include <unordered_map>
#include <utility>

#include "oracles/trace/layout.h"

namespace branchsmith::oracles {
namespace {

class PairWalk {
 public:
  PairWalk(const Snapshot& left, const Snapshot& right, bool same_start)
      : left_(left),
        right_(right),
        same_start_(same_start),
        left_visits_(left.nodes.size()),
        right_visits_(right.nodes.size()) {
    result_.partner.assign(left.nodes.size(), -1);
  }

  Comparison Run() && {
    MatchSiblings({0, left_.root_count}, {0, right_.root_count});
    for (; !pending_.empty(); pending_.pop_front()) Visit(pending_.front());
    for (const auto& [first, second] : FindSharingDifferences(geometries_)) {
      const auto [left, right] = tensors_[first];
      const auto [other_left, other_right] = tensors_[second];
      result_.differences.push_back({Aspect::kSharing, left, right, other_left, other_right});
    }
    return std::move(result_);
  }

 private:
  struct Pair {
    int left = -1;
    int right = -1;
  };
  struct Siblings {
    int first;
    int count;
  };
  struct Match {
    bool same_members;
    bool same_order;
  };

  void Add(Aspect aspect, Pair at, Pair other = {-1, -1}) {
    result_.differences.push_back({aspect, at.left, at.right, other.left, other.right});
  }

  void Visit(Pair reached) {
    const Pair at{left_.Resolve(reached.left), right_.Resolve(reached.right)};
    const Node& left = left_.nodes[at.left];
    const Node& right = right_.nodes[at.right];
    if (left.kind == Kind::kSkipped || right.kind == Kind::kSkipped) return;
    if (result_.partner[at.left] == at.right) return;
    if (left.kind != right.kind || (left.type != right.type && left.kind != Kind::kIterator)) {
      return Add(Aspect::kType, reached);
    }
    for (const Pair earlier : {left_visits_[at.left], right_visits_[at.right]}) {
      if (earlier.left >= 0) return Add(Aspect::kIdentity, reached, earlier);
    }
    left_visits_[at.left] = right_visits_[at.right] = reached;
    result_.partner[at.left] = at.right;

    // A lazy iterator shows its position as text, which cannot be matched with another's items.
    if (left.type != right.type && !(left.text.empty() && right.text.empty())) return;
    if (left.text != right.text)
      Add(left.kind == Kind::kFloat ? Aspect::kFloat : Aspect::kAtom, at);
    if (left.kind == Kind::kTensor) VisitTensor(at);
    if (same_start_ && left.kind == Kind::kOrdered && left.origin != right.origin) {
      Add(Aspect::kOrigin, at);
    }
    const Match match =
        MatchSiblings({left.first_child, left.child_count}, {right.first_child, right.child_count});
    if (!match.same_members) {
      Add(Aspect::kMembers, at);
    } else if (!match.same_order && left.kind == Kind::kOrdered) {
      Add(Aspect::kOrder, at);
    }
  }

  void VisitTensor(Pair at) {
    const TensorInfo& left = left_.TensorAt(at.left);
    const TensorInfo& right = right_.TensorAt(at.right);
    if (left.dtype != right.dtype) return Add(Aspect::kDtype, at);
    if (left.device != right.device) return Add(Aspect::kDevice, at);
    if (left.sizes != right.sizes) return Add(Aspect::kShape, at);
    if (left.content != right.content) Add(Aspect::kValues, at);
    if (left.requires_grad != right.requires_grad) Add(Aspect::kRequiresGrad, at);
    // Autograd promises nothing about where a gradient lives.
    if (left.storage < 0 || right.storage < 0 || left_.nodes[at.left].region == Region::kGradient) {
      return;
    }
    if (left.strides != right.strides) {
      const Aspect aspect = IsHandedOver(at.left) ? Aspect::kStrides : Aspect::kInnerStrides;
      Add(SameLayout(left, right) ? Aspect::kFreeStrides : aspect, at);
    }
    tensors_.push_back(at);
    geometries_.emplace_back(&left, &right);
  }

  // Whether the caller gets the tensor itself, rather than an object that holds it.
  [[nodiscard]] bool IsHandedOver(int node) const {
    const Region region = left_.nodes[node].region;
    if (region != Region::kResult && region != Region::kArgument) return false;
    for (; left_.nodes[node].parent >= 0; node = left_.nodes[node].parent) {
      const bool is_field_of_result =
          region == Region::kResult && left_.nodes[node].parent < left_.root_count;
      if (left_.nodes[node].label.starts_with('.') && !is_field_of_result) return false;
    }
    return true;
  }

  Match MatchSiblings(Siblings left, Siblings right) {
    int common = 0;
    for (; common < left.count && common < right.count &&
           left_.nodes[left.first + common].label == right_.nodes[right.first + common].label;
         ++common) {
      pending_.push_back({left.first + common, right.first + common});
    }
    if (common == left.count && common == right.count) return {true, true};

    std::unordered_multimap<std::string_view, int> unmatched;
    for (int i = right.first + common; i < right.first + right.count; ++i) {
      unmatched.emplace(right_.nodes[i].label, i);
    }
    for (int i = left.first + common; i < left.first + left.count; ++i) {
      const auto found = unmatched.find(left_.nodes[i].label);
      if (found == unmatched.end()) continue;
      pending_.push_back({i, found->second});
      unmatched.erase(found);
    }
    return {unmatched.empty() && left.count == right.count, false};
  }

  const Snapshot& left_;
  const Snapshot& right_;
  bool same_start_;
  std::vector<Pair> left_visits_;
  std::vector<Pair> right_visits_;
  std::deque<Pair> pending_;
  std::vector<Pair> tensors_;
  std::vector<TensorPair> geometries_;
  Comparison result_;
};

}  // namespace

Comparison Compare(const Snapshot& left, const Snapshot& right, bool same_start) {
  return PairWalk(left, right, same_start).Run();
}

}  // namespace branchsmith::oracles
