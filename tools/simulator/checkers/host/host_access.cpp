// Finds the host touching device memory, memory in flight, and values that were never set.
#include "simulator/checkers/host/host_access.h"

#include <fmt/format.h>

#include "report/wording.h"
#include "simulator/process/inside.h"
#include "simulator/runtime/region_findings.h"

namespace cuclinic::sim {
namespace {

bool is_usable(const Allocation* owner, std::uintptr_t address, std::uint64_t size) {
    return owner != nullptr && owner->host_visible() && owner->lifetime == Lifetime::live &&
           owner->contains(address, size);
}

bool returns_index_from_one(const CallTraits& call) {
    return call.role == CallRole::gives_result &&
           std::string_view(call.name).starts_with("cublasI");
}

}  // namespace

void HostAccess::report_here(Finding finding, FindingSource source) {
    needs_unoptimised_run |= source == FindingSource::host_fault;
    finding.place = Stack::capture()->place();
    process_.findings->submit(std::move(finding), source);
}

void HostAccess::examine_all_accesses() {
    SafeRange::forget_in_all_threads();
    windows_.close_all();
}

// The shadow would be filled at its first fault, but the program may have its own handler for
// those. Each filled range splits a mapping, of which a process may have only so many.
void HostAccess::acquired(const Resource& resource) {
    constexpr std::size_t most_filled = 4096;
    const Allocation* allocation = resource.allocation;
    if (allocation != nullptr && allocation->host_visible() && ++filled_shadows_ <= most_filled) {
        fill_device_shadow(allocation->base, allocation->size);
    }
}

void HostAccess::released(std::uintptr_t address, const Stack* /*where*/) {
    const Allocation* freed = process_.memory.owner(address);
    if (freed != nullptr && freed->host_visible() && Memory::in_device_range(address)) {
        drop_device_shadow(freed->base, freed->size);
    }
}

void HostAccess::operation_issued(const Operation& /*operation*/) {
    recent_reads_.clear();
    examine_all_accesses();
}

void HostAccess::call_begins(const CallSite& call) {
    examine_all_accesses();
    if (call.traits.role == CallRole::polls) {
        pauses();
    }
    if (returns_index_from_one(call.traits)) {
        index_search_ = {&call.traits, call.stack};
    }
}

void HostAccess::call_touches(const CallSite& call, const Region& region, HostUse use) {
    for (std::uint64_t row = 0; row < region.rows && !region.empty(); ++row) {
        check(region.first() + row * region.pitch, region.width, use, call.stack->returns.front());
    }
}

bool HostAccess::check(std::uintptr_t address, std::uint64_t size, HostUse use,
                       std::uintptr_t code) {
    windows_.close(address, size);
    return check_bytes(address, size, use, code);
}

bool HostAccess::check_hooked(std::uintptr_t address, std::uint64_t size, HostUse use,
                              std::uintptr_t code) {
    windows_.update_states(address, size);
    const bool reached = check_bytes(address, size, use, code);
    windows_.update_marks(address, size);
    return reached;
}

void HostAccess::check_and_open(std::uintptr_t address, std::uint64_t size, HostUse use,
                                std::uintptr_t code) {
    Allocation* owner = process_.memory.owner(address);
    const bool usable = is_usable(owner, address, size);
    if (usable && context_.queue.idle()) {
        windows_.open(*owner, address);
        windows_.open(*owner, address + size - 1);
        if (use == HostUse::write && note_first_write(address, size)) {
            return;
        }
    }
    check_hooked(address, size, use, code);
    if (usable && !context_.queue.idle()) {
        open_beside_unfinished_work(*owner, address, use);
    }
}

// Logging an access takes a hundred times as long as making it. So once the host has done much
// beside unfinished work, that work is run early, and its footprints show what is safe. A host that
// has done little may still be about to signal to a kernel, which must then not have run yet.
void HostAccess::open_beside_unfinished_work(Allocation& allocation, std::uintptr_t address,
                                             HostUse use) {
    constexpr std::uint64_t accesses_before_running = 100'000;
    constexpr std::uint64_t accesses_between_tries = 16;
    ++logged_accesses_;
    if (logged_accesses_ < accesses_before_running ||
        logged_accesses_ % accesses_between_tries != 0 || context_.executor.in_host_function() ||
        !races_.has_room_for_queued_work()) {
        return;
    }
    context_.run_queued_work();
    const std::uintptr_t start = address & -OpenWindows::window_size;
    const Races::DeviceUse by_device =
        races_.unfinished_use(allocation, {std::max(start, allocation.base) - allocation.base,
                                           start + OpenWindows::window_size - allocation.base});
    const bool is_read = by_device == Races::DeviceUse::reads;
    if (is_usable(&allocation, address, 1) && context_.executor.unfinished() == nullptr &&
        (by_device == Races::DeviceUse::none || (is_read && use != HostUse::write))) {
        windows_.open(allocation, address, is_read);
    }
}

bool HostAccess::check_bytes(std::uintptr_t address, std::uint64_t size, HostUse use,
                             std::uintptr_t code) {
    Allocation* owner = process_.memory.owner(address);
    if (is_usable(owner, address, size)) {
        check_shared(*owner, address - owner->base, size, use, code);
    } else if (Memory::in_device_range(address)) {
        report_here(device_address_finding(process_.memory, address, size, use == HostUse::write));
        return false;
    } else if (use == HostUse::write) {
        process_.host_values.shadow.define(address, size);
    } else if (use == HostUse::read) {
        check_defined(address, size);
    }
    return true;
}

void HostAccess::report_overrun(std::uintptr_t address, std::uint64_t size, bool writes) {
    if (auto finding =
            host_region_fault(process_.memory, {reinterpret_cast<void*>(address), size}, writes)) {
        const Extent& extent = finding->extent;
        const bool is_next_element = finding->kind == FindingKind::out_of_bounds &&
                                     extent.last == extent.size + static_cast<long long>(size);
        if (const auto [call, stack] = index_search_; call != nullptr && is_next_element) {
            finding->details.push_back(
                fmt::format("this is one element too far: if the index came from {}, which counts "
                            "from 1, subtract 1",
                            call->name));
            finding->related.push_back(
                {stack->place(), "an index that counts from 1 is made here"});
        }
        report_here(std::move(*finding));
    }
}

void HostAccess::report_double_free(const HostBuffer& buffer) {
    report_here(
        freed_buffer_finding(buffer, FindingKind::double_free, "a host buffer is freed twice"));
}

void HostAccess::report_wrong_free(const void* pointer) {
    const Allocation* owner = process_.memory.owner(address_of(pointer));
    Finding finding;
    finding.kind = FindingKind::invalid_free;
    finding.message =
        "free or delete of " + (owner != nullptr ? owner->description() : "a stray pointer");
    finding.tags = {"free"};
    if (owner != nullptr && owner->allocated_at) {
        finding.advice = {fmt::format("it goes back through {}", proper_free(*owner))};
        finding.related = {{owner->allocated_at(), "allocated here"}};
    }
    report_here(std::move(finding), FindingSource::call);
}

void HostAccess::check_shared(Allocation& allocation, std::uint64_t offset, std::uint64_t size,
                              HostUse use, std::uintptr_t code) {
    const Queue& queue = context_.queue;
    const Touch touch{&allocation, use == HostUse::write ? Use::write : Use::read};
    if (Operation* function = context_.executor.host_function()) {
        function->footprint[touch].add({offset, offset + size});
    } else if (!queue.idle()) {
        races_.add_host_access(touch, {offset, offset + size}, code);
        if (use == HostUse::read) {
            notice_polling(allocation.base + offset, code);
        }
    }
    if (allocation.states() == nullptr) {
        if (queue.idle()) {
            SafeRange::remember(allocation.base, allocation.size);
        }
    } else if (use == HostUse::write) {
        allocation.mark_defined(offset, size);
    } else if (use == HostUse::read && allocation.states()[offset] != defined) {
        check_defined(allocation.base + offset, size);
    }
}

// The hooks do not tell a volatile or atomic read from a plain one. But a loop that reads the same
// few places over and over, or reads one again after a pause, is waiting for a kernel's signal.
void HostAccess::notice_polling(std::uintptr_t address, std::uintptr_t code) {
    constexpr int reads_that_make_a_poll = 1000;
    constexpr std::size_t most_places = 8;
    const auto read = std::ranges::find_if(recent_reads_, [&](const RepeatedRead& earlier) {
        return earlier.address == address && earlier.code == code;
    });
    if (read == recent_reads_.end()) {
        recent_reads_.resize(recent_reads_.size() % most_places);
        recent_reads_.push_back({address, code, pauses_});
    } else if (++read->count == reads_that_make_a_poll || read->pauses_before != pauses_) {
        for (const RepeatedRead& polled : std::exchange(recent_reads_, {})) {
            if (polled.count != 0 || polled.pauses_before != pauses_) {
                races_.excuse_host_reads(polled.code);
            }
        }
        context_.run_queued_work();
        context_.queue.wait_for_all();
    }
}

void HostAccess::check_defined(std::uintptr_t address, std::uint64_t size) {
    if (!process_.findings->wants(FindingSource::host_read)) {
        return;
    }
    const ByteStates read = process_.host_values.load(address, size);
    // A comparison of whole buffers reads padding too, so only a longer gap counts.
    const std::uint64_t value_size = std::min<std::uint64_t>(size, 8);
    const auto gap = std::ranges::search_n(read.states, static_cast<std::ptrdiff_t>(value_size),
                                           defined, std::not_equal_to());
    if (!gap.empty()) {
        needs_unoptimised_run = true;
        process_.findings->submit(undefined_finding(gap.front(), *read.provenance),
                                  FindingSource::host_read);
    }
}

void HostAccess::release(std::uintptr_t address, std::uint64_t size) {
    process_.host_values.shadow.define(address, size);
    if (Allocation* registered = process_.memory.owner(address)) {
        windows_.close_all();
        check_shared(*registered, 0, registered->size, HostUse::write, 0);
        context_.queue.run_until(context_.queue.latest());
        context_.allocations.unregister(*registered);
    }
}

Finding HostAccess::undefined_finding(ByteState state, const Provenance& provenance) const {
    Finding finding;
    finding.kind = FindingKind::uninitialised_read;
    finding.message = "the host reads a value that nothing has written";
    finding.tags = {"host", "read"};
    finding.place = Stack::capture()->place();
    const auto relate = [&](const Place& place, std::string note) {
        finding.related.push_back({place, std::move(note)});
    };
    if (provenance.copied_at != nullptr) {
        relate(provenance.copied_at->place(), "copied to the host here");
    }
    const Allocation* source = provenance.allocation;
    if (source == nullptr) {
        finding.details = {fmt::format("the copy filled only the first {} of this buffer",
                                       count_of(provenance.copied_bytes, "byte"))};
        finding.advice = {"its count is in bytes, not elements"};
        return finding;
    }
    if (state == never_written) {
        finding.tags.emplace_back("unwritten");
        finding.details = {fmt::format("it comes from {} of which {}", source->description(),
                                       provenance.writer.stack == nullptr
                                           ? "the device wrote nothing"
                                           : provenance.writer.name + " wrote only other parts")};
    } else {
        const Origin& origin = process_.memory.origin(state);
        constexpr std::array spaces = {"global", "shared", "local", "local", "warp"};
        const char* space = spaces.at(static_cast<std::size_t>(origin.source));
        finding.message = "read of uninitialised memory, whose value reaches the host";
        finding.tags = {space, "read"};
        finding.details = {fmt::format("the kernel reads {} before anything is written there",
                                       origin.allocation != nullptr
                                           ? origin.allocation->description()
                                       : origin.name.empty() ? fmt::format("{} memory", space)
                                                             : origin.name)};
        if (const Place& in_kernel = process_.memory.sites[origin.site]; in_kernel.line != 0) {
            relate(std::exchange(finding.place, in_kernel), "the host uses the value here");
        }
        if (origin.allocation != nullptr && origin.allocation != source) {
            process_.writers.relate(finding, *origin.allocation);
        }
    }
    if (provenance.writer.stack != nullptr) {
        relate(provenance.writer.stack->place(), "last written by " + provenance.writer.name);
    }
    if (source->allocated_at) {
        relate(source->allocated_at(), "allocated here");
    }
    if (finding.place.line == 0 && !finding.related.empty()) {
        finding.place = finding.related.front().place;
    }
    return finding;
}

}  // namespace cuclinic::sim
