// Decides which failed calls the program missed, gave up on, or recovered from.
#include "simulator/checkers/host/failures.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace cuclinic::sim {

Loss loss_if_failed(const CallTraits& call) {
    switch (call.role) {
    case CallRole::allocates:
        return Loss::allocation;
    case CallRole::transfers:
        return Loss::transfer;
    case CallRole::launches:
        return Loss::launch;
    case CallRole::gives_result:
    case CallRole::opens_library:
    case CallRole::reads_event_time:
        return Loss::result;
    default:
        return Loss::nothing;
    }
}

bool Failure::is_tried_again_by(const CallSite& call) const {
    if (has_tag(spoils_capture)) {
        // The program has done without the graph, or has captured it again.
        return call.traits.role == CallRole::launches;
    }
    if (loss() == Loss::nothing || loss() == Loss::result) {
        return traits == &call.traits;
    }
    if (loss() != loss_if_failed(call.traits)) {
        return false;
    }
    // Less memory or another sort may do. So may anything, when the attempt is not known.
    if (attempt.kernel == nullptr && attempt.memory.empty()) {
        return loss() != Loss::transfer || traits == &call.traits;
    }
    // A program may fall back on another kernel where a better card would have run the first.
    return attempt.memory == call.attempt.memory &&
           (!on_any_card || attempt.kernel == call.attempt.kernel ||
            stack->place() == call.stack->place());
}

Finding Failure::finding() const {
    const bool unchecked = noticed_at == nullptr || missed;
    Finding finding;
    finding.kind = unchecked ? FindingKind::unchecked_error : FindingKind::failed_call;
    finding.message = fmt::format(
        "{} failed with {}{}{}", traits->role == CallRole::launches ? "a launch" : name, status,
        text.empty() ? "" : " (" + text + ")", unchecked ? ", and nothing checked it" : "");
    finding.place = stack->place();
    finding.context = name;
    finding.tags = {traits->name, status};
    if (tag != nullptr) {
        finding.tags.emplace_back(tag);
    }
    if (!reason.empty()) {
        finding.details.push_back(reason);
    }
    if (!advice.empty()) {
        finding.advice.push_back(advice);
    }
    if (stale) {
        finding.tags.emplace_back("stale");
        finding.details.emplace_back(
            "the error stayed behind, and a later check took it for its own");
        finding.advice.emplace_back("call cudaGetLastError() to clear one that is tolerated");
    } else if (unchecked && status == error_name(Error::launch_failure)) {
        finding.advice.emplace_back(
            "a kernel runs after its launch has returned, so only a later call can tell that it "
            "failed: check the status of the next call that waits for it");
    } else if (unchecked && loss() == Loss::launch) {
        finding.advice.emplace_back(
            returns_status ? "the call that launches it returns this error: check its status"
                           : "a launch returns nothing: check what cudaGetLastError() returns "
                             "after it, and the status of the next call that waits for it");
    }
    if (noticed_at != nullptr && noticed_at->place() != finding.place) {
        finding.related.push_back({noticed_at->place(), "the error came to light here"});
    }
    return finding;
}

void Failures::call_failed(const FailedCall& call) {
    Failure failure{call};
    repaired_.reset();
    const auto same = [&](const Failure& other) {
        return other.stack == failure.stack && other.status == failure.status &&
               other.noticed_at == failure.noticed_at;
    };
    if (const auto found = std::ranges::find_if(failures_, same); found != failures_.end()) {
        found->worked_since = false;
    } else {
        failures_.push_back(std::move(failure));
    }
}

void Failures::call_succeeded(const CallSite& call) {
    const Loss loss = loss_if_failed(call.traits);
    std::erase_if(failures_, [&](Failure& failure) {
        const bool noticed = failure.noticed_at != nullptr;
        failure.worked_since |= loss == Loss::launch || (noticed && loss != Loss::nothing);
        const bool tried_again = noticed && failure.is_tried_again_by(call);
        if (tried_again) {
            repaired_ = failure;
        }
        return tried_again;
    });
}

void Failures::old_error_read(const Stack* where, bool sticky) {
    // A failure that the program got past is still in the slot, unless the program cleared it.
    if (repaired_ && !sticky) {
        failures_.push_back(*std::exchange(repaired_, std::nullopt));
        failures_.back().worked_since = true;
        failures_.back().repaired = true;
    }
    for (Failure& failure : failures_) {
        const bool harmless = failure.loss() == Loss::nothing || failure.repaired;
        // The last error belongs to one thread, but a sticky one shows in all.
        const bool is_ours = sticky || failure.thread == std::this_thread::get_id();
        if (is_ours && (failure.noticed_at == nullptr || harmless)) {
            failure.stale = harmless && failure.worked_since;
            failure.missed = failure.stale && failure.noticed_at == nullptr;
            failure.noticed_at = where;
            failure.worked_since = false;
        }
    }
}

void Failures::old_error_discarded() {
    std::erase_if(failures_, [](const Failure& failure) {
        return failure.loss() == Loss::nothing && !failure.worked_since && !failure.forbidden &&
               failure.thread == std::this_thread::get_id();
    });
}

const Failure* Failures::unrepaired() const {
    const auto found = std::ranges::find_if(failures_, [](const Failure& failure) {
        const bool did_without =
            failure.loss() == Loss::allocation && failure.noticed_at != nullptr;
        return failure.loss() != Loss::nothing && !failure.repaired &&
               !(did_without && failure.worked_since);
    });
    return found == failures_.end() ? nullptr : &*found;
}

const Failure* Failures::missing_device() const {
    const auto found = std::ranges::find_if(failures_, [](const Failure& failure) {
        return failure.traits->role == CallRole::selects_device && failure.wants_another_gpu() &&
               !failure.repaired;
    });
    return found == failures_.end() ? nullptr : &*found;
}

const Failure* Failures::at_end(bool program_failed, bool injected) const {
    const auto found = std::ranges::find_if(failures_, [&](const Failure& failure) {
        // A program that sees the error and leaves the device alone may have done without it.
        const bool lost_work = failure.loss() != Loss::nothing &&
                               failure.loss() != Loss::allocation &&
                               (failure.worked_since || injected);
        const bool gave_up = program_failed && !failure.worked_since;
        return failure.noticed_at == nullptr || (lost_work && !failure.repaired) || gave_up ||
               failure.forbidden;
    });
    return found == failures_.end() ? nullptr : &*found;
}

}  // namespace cuclinic::sim
