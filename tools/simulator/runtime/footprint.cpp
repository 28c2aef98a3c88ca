// Gathers and intersects the sets of bytes that operations touch.
#include "simulator/runtime/footprint.h"

#include <algorithm>
#include <bit>

#include "simulator/engine/fault.h"

namespace cuclinic::sim {

void RangeSet::add(Range range) {
    if (!ranges_.empty() && range.first >= ranges_.back().first &&
        range.first <= ranges_.back().last) {
        ranges_.back().last = std::max(ranges_.back().last, range.last);
        return;
    }
    const bool stays_sorted =
        sorted_count_ == ranges_.size() && (ranges_.empty() || range.first > ranges_.back().last);
    ranges_.push_back(range);
    if (stays_sorted) {
        ++sorted_count_;
    } else if (ranges_.size() > 2 * sorted_count_ + 1024) {
        sort_and_merge();
    }
}

void RangeSet::add(const RangeSet& other) {
    for (const Range& range : other.ranges_) {
        add(range);
    }
}

void RangeSet::sort_and_merge() {
    if (sorted_count_ == ranges_.size()) {
        return;
    }
    std::vector<Range> all = std::exchange(ranges_, {});
    std::ranges::sort(all);
    sorted_count_ = 0;
    for (const Range& range : all) {
        add(range);
    }
}

std::optional<Range> RangeSet::overlap(RangeSet& other) {
    sort_and_merge();
    other.sort_and_merge();
    auto a = ranges_.begin();
    auto b = other.ranges_.begin();
    while (a != ranges_.end() && b != other.ranges_.end()) {
        if (a->last <= b->first) {
            a = std::ranges::upper_bound(a, ranges_.end(), b->first, {}, &Range::last);
        } else if (b->last <= a->first) {
            b = std::ranges::upper_bound(b, other.ranges_.end(), a->first, {}, &Range::last);
        } else {
            return Range{std::max(a->first, b->first), std::min(a->last, b->last)};
        }
    }
    return std::nullopt;
}

std::uint64_t RangeSet::size() {
    sort_and_merge();
    std::uint64_t bytes = 0;
    for (const Range& range : ranges_) {
        bytes += range.last - range.first;
    }
    return bytes;
}

void FootprintObserver::Bitmap::set(std::uint64_t first, std::uint64_t count) {
    touched = {std::min(touched.first, first), std::max(touched.last, first + count)};
    while (count != 0) {
        const std::uint64_t bits = std::min(count, 64 - first % 64);
        words.data<std::uint64_t>()[first / 64] |= ~0ULL >> (64 - bits) << first % 64;
        first += bits;
        count -= bits;
    }
}

void FootprintObserver::access(const Access& access) {
    const bool reads = access.kind == AccessKind::read;
    if (access.allocation == nullptr || access.allocation->kind == MemoryKind::heap) {
        return;
    }
    const bool plain = access.ordering == Ordering::plain;
    ++accesses_since_poll_;
    if (!plain && access.kind != AccessKind::write) {
        trace.polled = access.allocation;
        accesses_since_poll_ = 0;
    }
    if (!reads) {
        trace.users_code_wrote |= access.site != 0;
        trace.releases |= releases(access.ordering) && !access.block_scope;
        if (std::ranges::find(trace.written, access.allocation) == trace.written.end()) {
            trace.written.push_back(access.allocation);
        }
    }
    if (footprint == nullptr) {
        return;
    }
    if (access.kind == AccessKind::atomic) {
        mark(access, Use::atomic, access.lanes & ~access.unchanged);
        mark(access, Use::idle_atomic, access.lanes & access.unchanged);
    } else if (reads) {
        mark(access, plain ? Use::read : Use::signal_read, access.lanes);
    } else if (!plain) {
        mark(access, Use::signal_write, access.lanes);
    } else {
        mark(access, Use::write, access.lanes & ~access.unchanged);
        mark(access, Use::rewrite, access.lanes & access.unchanged);
    }
}

std::unique_ptr<Observer> FootprintObserver::for_one_thread() const {
    auto part = std::make_unique<FootprintObserver>();
    part->footprint = footprint;
    return part;
}

void FootprintObserver::mark(const Access& access, Use use, LaneMask lanes) {
    if (lanes == 0) {
        return;
    }
    Bitmap& bitmap = bitmaps_[{access.allocation, use, access.site}];
    if (bitmap.words.data() == nullptr) {
        bitmap.words = Pages(access.allocation->size / 8 + 8);
    }
    if (access.consecutive && lanes == access.lanes) {
        bitmap.set(access.offsets[std::countr_zero(lanes)], access.size * std::popcount(lanes));
        return;
    }
    for (; lanes != 0; lanes &= lanes - 1) {
        bitmap.set(access.offsets[std::countr_zero(lanes)], access.size);
    }
}

void FootprintObserver::fault(const Fault& fault) {
    if (fault.kind == Fault::Kind::bad_address && fault.allocation == nullptr &&
        trace.stray_address == 0) {
        trace.stray_address = fault.first;
    }
}

void FootprintObserver::launch_ends() {
    // A loop that waits for a signal may read a few other things on each turn.
    constexpr std::uint64_t longest_turn = 64;
    trace.polled = accesses_since_poll_ < longest_turn ? trace.polled : nullptr;
    for (const auto& [touch, bitmap] : bitmaps_) {
        RangeSet& ranges = (*footprint)[touch];
        for (std::uint64_t at = bitmap.touched.first; at < bitmap.touched.last;) {
            const std::uint64_t rest = bitmap.words.data<std::uint64_t>()[at / 64] >> at % 64;
            if (const int ones = std::countr_one(rest); ones != 0) {
                ranges.add({at, at + ones});
                at += ones;
            } else {
                at += rest == 0 ? 64 - at % 64 : std::countr_zero(rest);
            }
        }
    }
    bitmaps_.clear();
}

}  // namespace cuclinic::sim
