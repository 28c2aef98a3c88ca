// Finds unordered operations that touch the same bytes.
#include "simulator/device/races.h"

#include <cstring>

#include "simulator/device/device.h"
#include "simulator/device/queue_findings.h"

namespace cuclinic::sim {
namespace {

bool synchronises(Use use) {
    return use == Use::atomic || use == Use::signal_read || use == Use::signal_write;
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

}  // namespace

bool Races::could_meet(const Operation& operation) const {
    return host_accesses_.lower_bound({operation.number, 0, 0, Use::read}) !=
               host_accesses_.end() ||
           std::ranges::any_of(
               ran_, [&](const Operation& other) { return !other.ends_before(operation.clock); });
}

void Races::add(Operation operation) {
    constexpr std::size_t most_kept = 1024;
    if (operation.footprint.empty() || device_.reporter.silent()) {
        return;
    }
    for (auto earlier = ran_.rbegin(); earlier != ran_.rend(); ++earlier) {
        if (!earlier->ends_before(operation.clock)) {
            compare(*earlier, operation);
        }
    }
    for (auto entry = host_accesses_.lower_bound({operation.number, 0, 0, Use::read});
         entry != host_accesses_.end(); ++entry) {
        compare(operation, entry->second);
    }
    ran_.push_back(std::move(operation));
    if (ran_.size() > most_kept) {
        ran_.pop_front();
    }
}

void Races::compare(Operation& earlier, Operation& later) {
    for (auto& [touch, ranges] : later.footprint) {
        for (auto& [other, other_ranges] : touches_of(earlier.footprint, touch.allocation)) {
            const auto bytes =
                conflict(other.use, touch.use) ? ranges.overlap(other_ranges) : std::nullopt;
            if (!bytes) {
                continue;
            }
            device_.report(
                describe_conflict({earlier, other}, {later, touch}, *bytes, device_.memory.sites));
            // Later operations would only show the same missing order again.
            device_.reporter.silence();
            return;
        }
    }
}

void Races::compare(Operation& operation, LoggedAccess& access) {
    const Touch& touch = access.touch;
    for (auto& [other, ranges] : touches_of(operation.footprint, touch.allocation)) {
        const bool signals = other.use == Use::signal_read ||
                             (other.use == Use::atomic && operation.shares_atomics_with_host);
        const auto bytes = !signals && conflict(other.use, touch.use)
                               ? ranges.overlap(access.ranges)
                               : std::nullopt;
        if (!bytes) {
            continue;
        }
        device_.report(describe_host_race({operation, other}, touch, access.stack->place(), *bytes,
                                          device_.memory.sites));
        device_.reporter.silence();
        return;
    }
}

void Races::add_host_access(Touch touch, Range range, std::uintptr_t code, std::uint64_t latest) {
    notice_unannounced_write();
    const HostKey key{latest, code, touch.allocation->base, touch.use};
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

void Races::excuse_host_reads(const Allocation& allocation, std::uintptr_t code) {
    for (auto& [key, access] : host_accesses_) {
        if (access.touch.allocation == &allocation && std::get<1>(key) == code) {
            access.touch.use = Use::signal_read;
        }
    }
}

void Races::check_host_accesses(const Clock& host) {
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

void Races::prune(const Clock& host, const std::deque<Operation>& pending) {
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
