// Finds unordered operations that touch the same bytes.
#include "simulator/checkers/host/races.h"

#include <fmt/format.h>

#include <cstring>

#include "simulator/checkers/host/race_wording.h"
#include "simulator/support/unsupported.h"

namespace cuclinic::sim {
namespace {

constexpr std::size_t most_kept_apart = 1024;  // operations that have run; older ones are merged

bool synchronises(Use use) {
    return use == Use::atomic || use == Use::idle_atomic || use == Use::signal_read ||
           use == Use::signal_write;
}

bool conflict(Use earlier, Use later) {
    const bool same_value = later == Use::rewrite && (earlier == Use::write || earlier == later);
    return !(only_reads(earlier) && only_reads(later)) &&
           !(synchronises(earlier) && synchronises(later)) && !same_value;
}

std::uint64_t value_at(const Allocation& allocation, Range range) {
    std::uint64_t value = 0;
    std::memcpy(&value, allocation.bytes + range.first, range.last - range.first);
    return value;
}

// The entries of a footprint for one allocation.
auto touches_of(Footprint& footprint, const Allocation* allocation) {
    return std::ranges::subrange(footprint.lower_bound({allocation, Use::read, 0}),
                                 footprint.upper_bound({allocation, Use::creation, UINT16_MAX}));
}

// Whether a kernel's access may be one end of a signal. An atomic is taken for a sum, unless the
// kernel has a fence or atomics of system scope.
bool may_signal(const Operation& kernel, Use use) {
    return synchronises(use) &&
           (use != Use::atomic || kernel.trace.releases || kernel.shares_atomics_with_host);
}

// Whether the other side, which is the host or a copy, meets such an access in a single word.
bool meets_signal(Operation& kernel, const Touch& other, RangeSet& other_ranges) {
    constexpr std::uint64_t widest_flag = 8;
    return std::ranges::any_of(touches_of(kernel.footprint, other.allocation), [&](auto& entry) {
        const Use use = entry.first.use;
        const bool one_writes =
            !only_reads(other.use) || (use != Use::signal_read && use != Use::idle_atomic);
        const auto bytes = one_writes && may_signal(kernel, use)
                               ? entry.second.overlap(other_ranges)
                               : std::nullopt;
        return bytes && bytes->last - bytes->first <= widest_flag;
    });
}

// Footprints do not keep the order of accesses, so they cannot show what such a signal orders.
bool exchange_signal(Operation& a, Operation& b) {
    const bool both_kernels = a.as<KernelRun>() != nullptr && b.as<KernelRun>() != nullptr;
    if (both_kernels && !a.trace.releases && !b.trace.releases) {
        return false;
    }
    Operation& kernel = a.as<KernelRun>() != nullptr ? a : b;
    return std::ranges::any_of((&kernel == &a ? b : a).footprint, [&](auto& entry) {
        return (!both_kernels || synchronises(entry.first.use)) &&
               meets_signal(kernel, entry.first, entry.second);
    });
}

}  // namespace

bool Races::exchanges_signal_with_host(Operation& operation) {
    return std::ranges::any_of(host_accesses_, [&](auto& entry) {
        return meets_signal(operation, entry.second.touch, entry.second.ranges);
    });
}

void Races::operation_begins(Operation& operation) {
    notice_unannounced_write();
    const auto ran_unordered = [&](const Operation& other) {
        return !other.ends_before(operation.clock);
    };
    operation.may_race =
        queue_.has_unordered_work(operation) ||
        host_accesses_.lower_bound({operation.number, 0, 0, Use::read}) != host_accesses_.end() ||
        std::ranges::any_of(ran_, ran_unordered);
}

void Races::operation_ended(Operation& operation) {
    // Locks and flags are not seen. So a host function may have waited for whatever the program's
    // threads or other host functions knew, and is compared only with the rest of the device's
    // work.
    const bool on_host = operation.as<HostFunction>() != nullptr;
    if (on_host) {
        known_to_host_code_.join(operation.clock);
    }
    if (operation.footprint.empty() || operation.faulted ||
        !process_.findings->wants(FindingSource::race)) {
        return;
    }
    for (auto earlier = ran_.rbegin(); earlier != ran_.rend(); ++earlier) {
        if (!earlier->ends_before(on_host ? known_to_host_code_ : operation.clock)) {
            compare(*earlier, operation);
        }
    }
    for (auto entry = host_accesses_.lower_bound({operation.number, 0, 0, Use::read});
         !on_host && entry != host_accesses_.end(); ++entry) {
        compare(operation, entry->second);
    }
    Footprint footprint = std::exchange(operation.footprint, {});
    Operation& kept = ran_.emplace_back(operation);
    kept.footprint = std::move(footprint);
    if (kept.as<KernelRun>() == nullptr) {
        kept.action.reset();  // it may hold a large staged copy
    }
    if (ran_.size() > most_kept_apart) {
        merge_into_older(ran_.end() - most_kept_apart - 1);
    }
}

// What does not wait for the first launch that a line put in a stream does not wait for its later
// launches either. So their bytes can count as the first one's, and any race found is a real one.
void Races::merge_into_older(const std::deque<Operation>::iterator& operation) {
    const auto first = std::find_if(ran_.begin(), operation, [&](const Operation& older) {
        return older.stream == operation->stream && older.stack == operation->stack &&
               older.name == operation->name;
    });
    if (first == operation && ran_.size() <= 2 * most_kept_apart) {
        return;
    }
    // The host may have filled its input between the two, which must not look like a race.
    compare_new_host_accesses();
    if (first != operation) {
        first->trace.releases |= operation->trace.releases;
        for (const auto& [touch, ranges] : operation->footprint) {
            first->footprint[touch].add(ranges);
        }
    }
    ran_.erase(operation);
}

void Races::compare(Operation& earlier, Operation& later) {
    for (auto& [touch, ranges] : later.footprint) {
        for (auto& [other, other_ranges] : touches_of(earlier.footprint, touch.allocation)) {
            const auto bytes =
                conflict(other.use, touch.use) ? ranges.overlap(other_ranges) : std::nullopt;
            if (!bytes) {
                continue;
            }
            if (exchange_signal(earlier, later)) {
                throw Unsupported(
                    fmt::format("{} and {} in two streams, which signal to each other through "
                                "memory while they run",
                                earlier.name, later.name));
            }
            process_.findings->submit(
                describe_conflict({earlier, other}, {later, touch}, *bytes, process_.memory.sites),
                FindingSource::race);
            return;
        }
    }
}

void Races::compare(Operation& operation, LoggedAccess& access) {
    const Touch& touch = access.touch;
    for (auto& [other, ranges] : touches_of(operation.footprint, touch.allocation)) {
        const bool is_atomic = other.use == Use::atomic || other.use == Use::idle_atomic;
        const bool signals =
            other.use == Use::signal_read || (is_atomic && operation.shares_atomics_with_host);
        const auto bytes = !signals && conflict(other.use, touch.use)
                               ? ranges.overlap(access.ranges)
                               : std::nullopt;
        if (!bytes) {
            continue;
        }
        if (exchanges_signal_with_host(operation)) {
            throw Unsupported(
                fmt::format("a host that exchanges signals through memory with {} while it runs",
                            operation.name));
        }
        process_.findings->submit(
            describe_host_race({operation, other}, touch, access.stack->place(), *bytes,
                               process_.memory.sites),
            FindingSource::race);
        return;
    }
}

void Races::add_host_access(Touch touch, Range range, std::uintptr_t code) {
    notice_unannounced_write();
    const HostKey key{queue_.latest(), code, touch.allocation->base, touch.use};
    LoggedAccess& access = host_accesses_[key];
    if (access.stack == nullptr) {
        access.touch = touch;
        access.stack = Stack::capture();
    }
    access.ranges.add(range);
    access.checked = false;
    if (touch.use == Use::read && range.last - range.first <= sizeof last_read_.value) {
        last_read_ = {key, &access, range, value_at(*touch.allocation, range)};
    }
}

void Races::notice_unannounced_write() {
    auto [key, read, range, value] = std::exchange(last_read_, {});
    if (read == nullptr || read->touch.allocation->bytes == nullptr ||
        value == value_at(*read->touch.allocation, range)) {
        return;
    }
    std::get<Use>(key) = Use::write;
    LoggedAccess& write = host_accesses_[key];
    write.touch = {read->touch.allocation, Use::write};
    write.stack = read->stack;
    write.ranges.add(range);
    write.checked = false;
}

bool Races::has_room_for_queued_work() const {
    return ran_.size() + queue_.pending().size() < most_kept_apart;
}

Races::DeviceUse Races::unfinished_use(const Allocation& allocation, Range range) {
    RangeSet wanted;
    wanted.add(range);
    DeviceUse found = DeviceUse::none;
    for (Operation& operation : ran_) {
        for (auto& [touch, ranges] : touches_of(operation.footprint, &allocation)) {
            if (!operation.ends_before(queue_.known_to_host()) && ranges.overlap(wanted)) {
                found =
                    std::max(found, touch.use == Use::read ? DeviceUse::reads : DeviceUse::writes);
            }
        }
    }
    return found;
}

void Races::excuse_host_reads(std::uintptr_t code) {
    for (auto& [key, access] : host_accesses_) {
        if (access.touch.use == Use::read && std::get<1>(key) == code) {
            access.touch.use = Use::signal_read;
        }
    }
}

void Races::wait_begins() {
    if (!process_.findings->wants(FindingSource::race)) {
        host_accesses_.clear();
        last_read_ = {};
    }
    compare_new_host_accesses();
}

void Races::compare_new_host_accesses() {
    const Clock& host = queue_.known_to_host();
    notice_unannounced_write();
    for (auto& [key, access] : host_accesses_) {
        if (std::exchange(access.checked, true)) {
            continue;
        }
        for (Operation& operation : ran_) {
            if (!operation.ends_before(host) && operation.number <= std::get<0>(key)) {
                compare(operation, access);
            }
        }
    }
}

void Races::wait_ended() {
    const Clock& host = queue_.known_to_host();
    const std::deque<Operation>& pending = queue_.pending();
    known_to_host_code_ = host;
    std::erase_if(ran_, [&](const Operation& operation) {
        return operation.ends_before(host) &&
               std::ranges::all_of(pending, [&](const Operation& other) {
                   return operation.ends_before(other.clock);
               });
    });
    std::erase_if(host_accesses_, [&](const auto& entry) {
        return entry.second.checked &&
               (pending.empty() || std::get<0>(entry.first) < pending.front().number);
    });
}

}  // namespace cuclinic::sim
