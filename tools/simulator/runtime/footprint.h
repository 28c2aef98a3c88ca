// The bytes that one operation touched, and how.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "simulator/engine/observer.h"
#include "simulator/memory/pages.h"

namespace cuclinic::sim {

struct Range {
    std::uint64_t first = 0;
    std::uint64_t last = 0;  // past the end

    auto operator<=>(const Range&) const = default;
};

class RangeSet {
public:
    void add(Range range);
    void add(const RangeSet& other);
    // The first run of bytes that both hold.
    std::optional<Range> overlap(RangeSet& other);

    // The bytes that it holds.
    std::uint64_t size();

private:
    void sort_and_merge();

    std::vector<Range> ranges_;
    std::size_t sorted_count_ = 0;  // so many at the front are sorted and apart
};

enum class Use : std::uint8_t {
    read,
    write,
    rewrite,  // of the value that was there
    atomic,
    idle_atomic,  // one that changed nothing, as when a thread polls with it
    signal_read,  // volatile, or the host waiting for a value
    signal_write,
    release,   // cudaFreeAsync
    creation,  // cudaMallocAsync
};

inline bool only_reads(Use use) {
    return use == Use::read || use == Use::signal_read;
}

struct Touch {
    const Allocation* allocation = nullptr;
    Use use = Use::read;
    Site site = 0;  // for kernels

    // By address, so that the order of findings does not depend on the host's heap.
    bool operator<(const Touch& other) const {
        return std::tie(allocation->base, use, site) <
               std::tie(other.allocation->base, other.use, other.site);
    }
};

using Footprint = std::map<Touch, RangeSet>;

// What is noted of every launch, whether or not its footprint is wanted.
struct LaunchTrace {
    std::vector<const Allocation*> written;
    bool users_code_wrote = false;  // to global memory, as against a library's code alone
    bool releases = false;          // it has a fence or a release that other kernels can rely on
    const Allocation* polled = nullptr;  // by a volatile or atomic read, just before it ended
    std::uint64_t stray_address = 0;     // its first that belongs to no allocation
};

class FootprintObserver : public Observer {
public:
    void launch_begins(const Launch& /*launch*/) override { trace = {}; }
    void access(const Access& access) override;
    void fence(const Fence& fence) override {
        trace.releases |= releases(fence.ordering) && !fence.block_scope;
    }
    void fault(const Fault& fault) override;
    void launch_ends() override;

    bool allows_screening() const override { return true; }
    bool wants_screened_accesses() const override { return footprint != nullptr; }
    std::unique_ptr<Observer> for_one_thread() const override;
    void screened_write(const Allocation& allocation) override {
        trace.written.push_back(&allocation);
    }

    Footprint* footprint = nullptr;  // null when it is not wanted
    LaunchTrace trace;

private:
    // A bit for each byte: scattered lanes cost no more than neighbours do.
    struct Bitmap {
        Pages words;
        Range touched{UINT64_MAX, 0};

        void set(std::uint64_t first, std::uint64_t count);
    };

    void mark(const Access& access, Use use, LaneMask lanes);

    std::map<Touch, Bitmap> bitmaps_;
    std::uint64_t accesses_since_poll_ = 0;
};

}  // namespace cuclinic::sim
