// The hooks through which checkers watch the runtime, and the way that findings leave it.
#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <vector>

#include "report/calls.h"
#include "report/finding.h"
#include "simulator/runtime/operation.h"

namespace cuclinic::sim {

// What a launch or a transfer set out to do, by which a second try is told from other work. It is
// empty if the call failed before that was known.
struct Attempt {
    const Kernel* kernel = nullptr;
    std::set<const void*> memory;  // the allocations among a launch's arguments, or the destination
};

struct CallSite {
    const CallTraits& traits;
    const Stack* stack;
    const Attempt& attempt;
};

// A call that returned a failure, or a kernel that was made to fail.
struct FailedCall {
    const CallTraits* traits = nullptr;
    std::string name;    // "cudaMalloc" or "scale<<<1, 2048>>>"
    std::string status;  // "cudaErrorInvalidValue"
    std::string text;    // "invalid argument"
    std::string reason;
    const Stack* stack = nullptr;
    const Stack* noticed_at = nullptr;  // where the program read the status, if it did
    const char* tag = nullptr;
    Attempt attempt = {};
    bool on_any_card = false;  // no card would have accepted it
    std::string advice = {};
    bool returns_status = true;  // <<<>>> does not
    bool forbidden = false;      // by the exercise, whatever the program does about the failure
};

// Memory or a library's handle, which the program must give back.
struct Resource {
    std::uintptr_t address;
    const Stack* stack;
    const void* variable;  // where the program asked for the pointer; null for a handle
    const Allocation* allocation = nullptr;  // null for a handle
    const char* handle_kind = nullptr;       // "cuBLAS handle"
    bool outlives_reset = false;
};

enum class HostUse : std::uint8_t {
    read,
    copy,  // a read that only moves the bytes
    write,
};

class RuntimeObserver {
public:
    virtual ~RuntimeObserver() = default;

    virtual void call_begins(const CallSite& /*call*/) {}
    virtual void call_succeeded(const CallSite& /*call*/) {}
    // Not for a failure that a finding has explained, or that only repeats a sticky error.
    virtual void call_failed(const FailedCall& /*failure*/) {}
    // The program has read an error that an earlier call or kernel left behind.
    virtual void old_error_read(const Stack* /*where*/, bool /*sticky*/) {}
    virtual void old_error_discarded() {}
    // A call reads or writes host memory that is in bounds, now.
    virtual void call_touches(const CallSite& /*call*/, const Region& /*region*/, HostUse /*use*/) {
    }

    virtual void acquired(const Resource& /*resource*/) {}
    virtual void released(std::uintptr_t /*address*/, const Stack* /*where*/) {}
    virtual void device_reset() {}

    // Markers are left out of these three.
    virtual void operation_issued(const Operation& /*operation*/) {}
    virtual void operation_begins(Operation& /*operation*/) {}
    virtual void operation_ended(Operation& /*operation*/) {}

    // The host is about to learn that more work has ended, and then has learnt it.
    virtual void wait_begins() {}
    virtual void wait_ended() {}
};

class RuntimeObservers {
public:
    void add(RuntimeObserver& observer) { observers_.push_back(&observer); }

    template <typename Hook, typename... Arguments>
    void tell(Hook hook, Arguments&&... arguments) const {
        for (RuntimeObserver* observer : observers_) {
            (observer->*hook)(arguments...);
        }
    }

private:
    std::vector<RuntimeObserver*> observers_;
};

// How a finding arose. From this the triage decides whether it is a cause or a consequence.
enum class FindingSource : std::uint8_t {
    queued_work,   // a kernel or a library routine, as it ran
    call,          // a wrong call that leaves the program's data as it should be
    refused_call,  // a wrong call whose work was therefore not done
    race,          // between two streams, or between the host and one
    host_fault,    // host code used memory that it may not
    host_read,     // host code read a value that nothing has written
};

class FindingInbox {
public:
    virtual ~FindingInbox() = default;

    virtual void submit(Finding finding, FindingSource source) = 0;
    // False when one from that source would be dropped, so that the search can be spared.
    virtual bool wants(FindingSource source) const = 0;
};

}  // namespace cuclinic::sim
