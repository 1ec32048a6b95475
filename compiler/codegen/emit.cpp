#include "compiler/codegen/emit.h"

#include "compiler/codegen/vector_builder.h"

#include <llvm/IR/MDBuilder.h>
#include <llvm/IR/Module.h>

namespace woglac::codegen {
namespace {

using namespace ir;
using llvm::BasicBlock;
using llvm::Value;

constexpr u64 kLineBytes = 64;
/// In instructions of a large kernel.
constexpr u32 kLongestLife = 48, kLongestBlock = 128;

class Emitter : VectorBuilder {
public:
    Emitter(llvm::Module& module, const Kernel& kernel, const Target& target, const std::string& name)
        : VectorBuilder(module.getContext(), target), kernel_(kernel), values_(kernel.code.size()),
          seconds_(kernel.code.size()), tables_(kernel.code.size()), lastUses_(kernel.code.size()),
          parked_(kernel.code.size()) {
        auto* type = llvm::FunctionType::get(b_.getVoidTy(), {b_.getPtrTy()}, false);
        function_ = llvm::Function::Create(type, llvm::Function::ExternalLinkage, name, module);
        function_->setDoesNotThrow();
        call_ = function_->getArg(0);
        b_.SetInsertPoint(newBlock());
        for (Register user : kernel.code.ids())
            noteUses(user, user);
    }

    llvm::Function& run() {
        out_ = member(b_.getPtrTy(), offsetof(Invocation, out));
        scratch_ = member(b_.getPtrTy(), offsetof(Invocation, scratch));
        emitLevel(Level::Uniform);
        if (kernel_.shape != Shape::Point) {
            emitHeights();
            emitPatches();
        }
        b_.CreateRetVoid();
        return *function_;
    }

private:
    /// An `If` or a `For` that has begun.
    struct Open {
        BasicBlock* before;
        BasicBlock* after;
        Value* active;
    };

    /// Where a value along z lies in memory.
    struct Table {
        u64 offset;
        bool isUsedByBand;
    };

    // Loops and memory.

    BasicBlock* newBlock() { return BasicBlock::Create(b_.getContext(), "", function_); }

    void continueIn(BasicBlock* block) {
        block->moveAfter(b_.GetInsertBlock());
        b_.SetInsertPoint(block);
    }

    Value* allocate(u64 bytes) {
        llvm::IRBuilder<> entry(&function_->getEntryBlock(), function_->getEntryBlock().begin());
        llvm::AllocaInst* slot = entry.CreateAlloca(llvm::ArrayType::get(b_.getInt8Ty(), bytes));
        slot->setAlignment(llvm::Align(bytes >= 64 ? 64 : 8));
        return slot;
    }

    Value* at(Value* base, u64 bytes) { return b_.CreateConstInBoundsGEP1_64(b_.getInt8Ty(), base, bytes); }
    Value* load(llvm::Type* type, Value* address) { return b_.CreateAlignedLoad(type, address, llvm::Align(1)); }
    void store(Value* value, Value* address) { b_.CreateAlignedStore(value, address, llvm::Align(1)); }
    Value* member(llvm::Type* type, u64 offset) { return load(type, at(call_, offset)); }
    Value* wordAt(Value* base, Value* element) { return b_.CreateInBoundsGEP(b_.getInt32Ty(), base, widen(element)); }
    Value* widen(Value* index) { return b_.CreateZExt(index, b_.getInt64Ty()); }

    /// A member of the caller's `Services`, where all addresses come from.
    Value* service(u64 offset) {
        return load(b_.getPtrTy(), at(member(b_.getPtrTy(), offsetof(Invocation, services)), offset));
    }
    Value* routine(const Instruction& at) {
        return service(offsetof(Services, routines) + indexOf(at.as<RoutineId>()) * sizeof(void*));
    }

    Value* callNative(Value* function, llvm::Type* result, llvm::ArrayRef<Value*> args) {
        llvm::SmallVector<llvm::Type*> types;
        for (Value* arg : args)
            types.push_back(arg->getType());
        return b_.CreateCall(llvm::FunctionType::get(result, types, false), function, args);
    }

    /// Runs `body` on a counter from `first`, for as long as the `next` that it gives is not `end`.
    template <class Body>
    void loop(Value* first, u64 end, Body body) {
        BasicBlock *before = b_.GetInsertBlock(), *head = newBlock(), *after = newBlock();
        b_.CreateBr(head);
        continueIn(head);
        llvm::PHINode* counter = b_.CreatePHI(b_.getInt64Ty(), 2);
        counter->addIncoming(first, before);
        Value* next = body(counter);
        counter->addIncoming(next, b_.GetInsertBlock());
        b_.CreateCondBr(b_.CreateICmpNE(next, b_.getInt64(end)), head, after);
        continueIn(after);
    }

    /// Goes through a 2D tile's cells a vector at a time. In a 3D kernel, each vector then goes through its layers.
    void emitPatches() {
        loop(b_.getInt64(0), kColumnCells, [&](Value* cell) {
            flatCell_ = cell;
            if (kernel_.shape == Shape::Solid)
                emitLayers();
            else
                emitLevel(Level::Plane);
            return b_.CreateAdd(cell, b_.getInt64(target_.lanes));
        });
    }

    void emitLayers() {
        Value* patch = b_.CreateLShr(flatCell_, 4);
        Value* layers = widen(load(
            b_.getInt16Ty(), b_.CreateInBoundsGEP(b_.getInt16Ty(), at(call_, offsetof(Invocation, layers)), patch)));
        open(b_.CreateIsNotNull(layers));
        emitLevel(Level::Plane);
        Value* bottom = b_.CreateAdd(b_.CreateShl(patch, 6), b_.CreateAnd(flatCell_, kPatchCells - 1));
        const auto lowest = [&](Value* bits) {
            return b_.CreateBinaryIntrinsic(llvm::Intrinsic::cttz, bits, b_.getTrue());
        };
        const auto lessOne = [&](Value* bits) { return b_.CreateSub(bits, b_.getInt64(1)); };
        const auto emitLayer = [&](Value* left) {
            z_ = lowest(left);
            Value* slab = b_.CreateAnd(z_, 12);
            brick_ = b_.CreateAdd(patch, b_.CreateShl(slab, 2));
            solidCell_ =
                b_.CreateAdd(bottom, b_.CreateAdd(b_.CreateShl(slab, 8), b_.CreateShl(b_.CreateAnd(z_, 3), 4)));
            emitLevel(Level::Cell);
            return b_.CreateAnd(left, lessOne(left));
        };
        const auto emitBand = [&](Value* left) {
            z_ = lowest(left);
            emitLevel(Level::Band);
            Value* laterStarts = b_.CreateAnd(bandStarts_, b_.CreateShl(b_.getInt64(~u64{1}), z_));
            Value* inBand = b_.CreateAnd(left, b_.CreateAnd(lessOne(laterStarts), b_.CreateNot(laterStarts)));
            loop(inBand, 0, emitLayer);
            return b_.CreateXor(left, inBand);
        };
        if (kernel_.begin(Level::Band) == kernel_.end(Level::Band))
            loop(layers, 0, emitLayer);
        else
            loop(layers, 0, emitBand);
        b_.CreateBr(open_.back().after);
        close();
    }

    /// The index of the vector's first cell in a tile of that shape.
    Value* firstCell(Shape shape) const { return shape == Shape::Solid ? solidCell_ : flatCell_; }

    void emitLevel(Level level) {
        level_ = level;
        lanes_ = level == Level::Z ? kChunkSide : target_.lanes;
        for (Register r : idsBetween(kernel_.begin(level), kernel_.end(level))) {
            current_ = r;
            values_[r] = emit(r);
            if (tables_[r])
                tabulate(r);
            if (kernel_.isLarge())
                keepShort(r);
        }
    }

    // Large kernels.

    /// A `Force` is what uses the operands of a lazy operation. Cells take values along z from tables.
    void noteUses(Register of, Register user) {
        for (Register r : kernel_.code[of].operands())
            if (kernel_.code[r].level != Level::Z || kernel_.code[user].level == Level::Z)
                lastUses_[r] = user;
        if (kernel_.code[of].op == Op::Force)
            noteUses(kernel_.code[of].args[0], user);
    }

    bool isFar(Register from, Register to) const {
        return indexOf(to) - indexOf(from) > kLongestLife || kernel_.code[from].level != kernel_.code[to].level;
    }

    u64 newParkingPlace() { return kernel_.scratchBytes + parkingPlaces_++ * kLineBytes; }

    /// Keeps both the lives of values and the basic blocks short.
    void keepShort(Register r) {
        const bool isComputed = llvm::isa_and_nonnull<llvm::Instruction>(values_[r]) &&
                                !llvm::isa<llvm::AllocaInst>(values_[r]) && kernel_.code[r].op != Op::For;
        if (isComputed && lastUses_[r] > r && isFar(r, lastUses_[r])) {
            parked_[r] = newParkingPlace();
            store(values_[r], at(scratch_, *parked_[r]));
        }
        if (indexOf(r) % kLongestBlock == 0) {
            BasicBlock* next = newBlock();
            b_.CreateBr(next);
            continueIn(next);
        }
    }

    Value* valueOf(Register r) {
        return parked_[r] && isFar(r, current_) ? load(values_[r]->getType(), at(scratch_, *parked_[r])) : values_[r];
    }

    Value* tableOf(Register r) { return at(heights_, tables_[r]->offset); }

    /// Computes what varies along z alone as one vector, and keeps in memory what the cells will broadcast.
    void emitHeights() {
        u64 count = 0;
        for (Register user : idsBetween(kernel_.begin(Level::Band), kernel_.end(Level::Cell)))
            for (Register r : kernel_.code[user].operands())
                if (kernel_.code[r].level == Level::Z && !tables_[r])
                    tables_[r] = {kernel_.isLarge() ? newParkingPlace() : count++ * kLineBytes,
                                  kernel_.code[user].level == Level::Band};
        heights_ = kernel_.isLarge() ? scratch_ : allocate(count * kLineBytes);
        bandStarts_ = b_.getInt64(0);
        emitLevel(Level::Z);
    }

    void tabulate(Register r) {
        Value* heights = toWords(values_[r], kernel_.code[r].kind);
        store(heights, tableOf(r));
        if (tables_[r]->isUsedByBand)
            bandStarts_ = b_.CreateOr(bandStarts_, stepsIn(heights));
    }

    /// A bit for each height at which a value differs from the one below.
    Value* stepsIn(Value* heights) {
        Value* below = b_.CreateShuffleVector(heights, {0, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14});
        return widen(laneBits(b_.CreateICmpNE(heights, below)));
    }

    // Operands.

    bool differsByLane(Register r) const {
        return kernel_.code[r].isVector && (kernel_.code[r].level == Level::Z) == (level_ == Level::Z);
    }

    Value* get(Register r, bool asVector) {
        const Instruction& def = kernel_.code[r];
        if (differsByLane(r) || def.kind == Kind::Ptr)
            return valueOf(r);
        Value* value = def.isVector
                           ? load(def.kind == Kind::F32 ? b_.getFloatTy() : b_.getInt32Ty(), wordAt(tableOf(r), z_))
                           : valueOf(r);
        return asVector ? splat(value, def.kind) : def.kind == Kind::Mask ? toBools(value) : value;
    }

    Value* scalar(const Instruction& at, int arg) { return get(at.args[arg], false); }

    Value* emitLocal(Axis axis) {
        if (axis == Axis::Z)
            return countingFrom(b_.getInt64(0));
        // As in `bricks.h`: two bits from the lane, and two from the patch.
        Value* cell = countingFrom(flatCell_);
        cell = axis == Axis::X ? cell : b_.CreateLShr(cell, 2);
        return b_.CreateOr(b_.CreateAnd(cell, 3), b_.CreateAnd(b_.CreateLShr(cell, 2), 12));
    }

    Value* emitArithmetic(const Instruction& at) {
        std::array<Value*, 3> operands{};
        for (int i = 0; i < at.argCount; ++i)
            operands[i] = get(at.args[i], at.isVector);
        return arithmetic(at, operands);
    }

    // Tiles.

    Value* elementAt(Value* array, Storage storage, Value* element) {
        if (storage == Storage::Bit)
            return b_.CreateInBoundsGEP(b_.getInt8Ty(), array, b_.CreateLShr(widen(element), 3));
        return b_.CreateInBoundsGEP(storage == Storage::Half ? b_.getInt16Ty() : b_.getInt32Ty(), array,
                                    widen(element));
    }

    Value* loadWords(Value* address, Storage storage, bool isVector) {
        return storage == Storage::Half
                   ? b_.CreateZExt(load(lanesOf(b_.getInt16Ty(), isVector), address), words(isVector))
                   : load(words(isVector), address);
    }

    Value* loadOne(Value* array, Storage storage, Value* element) {
        Value* address = elementAt(array, storage, element);
        if (storage != Storage::Bit)
            return loadWords(address, storage, false);
        return b_.CreateAnd(
            b_.CreateLShr(b_.CreateZExt(load(b_.getInt8Ty(), address), b_.getInt32Ty()), b_.CreateAnd(element, 7)), 1);
    }

    Value* emitLoad(Register r) {
        const Instruction &at = kernel_.code[r], &element = kernel_.code[at.args[1]];
        const auto [storage, offset] = at.as<Array>();
        Value* array = this->at(valueOf(at.args[0]), offset);
        if (element.op == Op::Brick)
            return b_.CreateIsNotNull(b_.CreateAnd(load(b_.getInt64Ty(), array), b_.CreateShl(b_.getInt64(1), brick_)));
        if (!differsByLane(at.args[1])) {
            Value* word = loadOne(array, storage, scalar(at, 1));
            return fromWords(at.isVector ? b_.CreateVectorSplat(lanes_, word) : word, at.kind);
        }
        if (element.op == Op::Local && element.level == Level::Plane && storage == Storage::Word) {
            // A patch has four places along each axis.
            Value* first = wordAt(array, b_.CreateExtractElement(valueOf(at.args[1]), u64{0}));
            llvm::SmallVector<int, kPatchCells> places(lanes_);
            for (unsigned lane = 0; lane < lanes_; ++lane)
                places[lane] = static_cast<int>(element.as<Axis>() == Axis::X ? lane % 4 : lane / 4);
            const unsigned count = places.back() + 1;
            return fromWords(
                b_.CreateShuffleVector(load(llvm::FixedVectorType::get(b_.getInt32Ty(), count), first), places),
                at.kind);
        }
        if (element.op != Op::Cell) {
            Value* patch = llvm::PoisonValue::get(words(true));
            for (u64 lane = 0; lane < lanes_; ++lane)
                patch = b_.CreateInsertElement(
                    patch, loadOne(array, storage, b_.CreateExtractElement(valueOf(at.args[1]), lane)), lane);
            return fromWords(patch, at.kind);
        }
        Value* address = elementAt(array, storage, firstCell(element.as<Shape>()));
        if (storage == Storage::Bit)
            return fromLaneBits(load(b_.getIntNTy(lanes_), address));
        return fromWords(loadWords(address, storage, true), at.kind);
    }

    void emitStore(const Instruction& at) {
        const auto [storage, offset] = at.as<Array>();
        const bool isVector = kernel_.shape != Shape::Point;
        Value *value = get(at.args[0], isVector), *address = this->at(out_, offset);
        if (!isVector)
            return store(kernel_.code[at.args[0]].kind == Kind::Mask ? b_.CreateZExt(value, b_.getInt32Ty()) : value,
                         address);
        if (storage != Storage::Word)
            value = storage == Storage::Bit ? laneBits(value) : b_.CreateTrunc(value, lanesOf(b_.getInt16Ty(), true));
        store(value, elementAt(address, storage, firstCell(kernel_.shape)));
    }

    /// The arrays of a `native::Lanes`, which all calls share: the operands' first, and then the results'.
    Value* laneArray(u64 index) {
        constexpr u64 kArrays = sizeof(native::Lanes) / sizeof(void*), kArrayBytes = kPatchCells * sizeof(u32);
        if (arrays_ == nullptr) {
            arrays_ = allocate(kArrays * kArrayBytes);
            lanesArgument_ = allocate(sizeof(native::Lanes));
            const llvm::IRBuilderBase::InsertPointGuard back(b_);
            b_.SetInsertPoint(llvm::cast<llvm::Instruction>(out_));
            for (u64 i = 0; i < kArrays; ++i)
                store(at(arrays_, i * kArrayBytes), at(lanesArgument_, i * sizeof(void*)));
        }
        return at(arrays_, index * kArrayBytes);
    }

    /// A window, a summary or a routine's buffer.
    Value* emitFetch(const Instruction& at) {
        if (at.op == Op::Call || at.op == Op::LazyCall) {
            callNative(routine(at), b_.getVoidTy(), {valueOf(at.args[0]), valueOf(at.args[1])});
            return valueOf(at.args[1]);
        }
        Value* operands = laneArray(0);
        for (int i = 0; i < at.argCount; ++i)
            store(toWords(scalar(at, i), kernel_.code[at.args[i]].kind), this->at(operands, i * sizeof(u32)));
        if (at.op != Op::Summary)
            return callNative(service(offsetof(Services, window)), b_.getPtrTy(),
                              {call_, b_.getInt32(indexOf(at.as<FieldId>())), operands});
        const auto [field, channel] = at.as<ChannelRef>();
        return callNative(service(offsetof(Services, summary)), b_.getPtrTy(),
                          {call_, b_.getInt32(indexOf(field)), b_.getInt32(channel), operands});
    }

    Value* emitForce(Register lazy) {
        BasicBlock *fetch = newBlock(), *done = newBlock();
        b_.CreateCondBr(b_.CreateIsNull(load(b_.getPtrTy(), values_[lazy])), fetch, done,
                        llvm::MDBuilder(b_.getContext()).createUnlikelyBranchWeights());
        continueIn(fetch);
        store(emitFetch(kernel_.code[lazy]), values_[lazy]);
        b_.CreateBr(done);
        continueIn(done);
        return load(b_.getPtrTy(), values_[lazy]);
    }

    /// A routine, a gather or a survey.
    Value* emitCallOut(Register r) {
        const Instruction& at = kernel_.code[r];
        for (int i = 0; i < at.argCount; ++i) {
            Value* operand = get(at.args[i], at.isVector);
            if (at.op == Op::Gather && i == 3 && at.isVector && active_ != nullptr)
                operand = b_.CreateAnd(operand, active_);
            store(toWords(operand, kernel_.code[at.args[i]].kind), laneArray(i));
        }
        Value* count = b_.getInt32(at.isVector ? lanes_ : 1);
        if (at.op == Op::Lanewise) {
            callNative(routine(at), b_.getVoidTy(), {lanesArgument_, count});
        } else {
            const auto [field, channel] = at.as<ChannelRef>();
            callNative(service(at.op == Op::Gather ? offsetof(Services, gather) : offsetof(Services, survey)),
                       b_.getVoidTy(),
                       {call_, b_.getInt32(indexOf(field)), b_.getInt32(channel), lanesArgument_, count});
        }
        const auto result = [&](u64 i) {
            return fromWords(load(words(at.isVector), laneArray(native::kMostOperands + i)), at.kind);
        };
        seconds_[r] = hasSecondResult(at) ? result(1) : nullptr;
        return result(0);
    }

    // Control.

    /// Goes on in a new block if `condition` holds, and otherwise after the matching end.
    void open(Value* condition) {
        BasicBlock *inside = newBlock(), *after = newBlock();
        open_.push_back({b_.GetInsertBlock(), after, active_});
        b_.CreateCondBr(condition, inside, after);
        continueIn(inside);
    }

    Open close() {
        const Open opened = open_.pop_back_val();
        active_ = opened.active;
        continueIn(opened.after);
        return opened;
    }

    void emitIf(const Instruction& at) {
        const bool isVector = differsByLane(at.args[0]);
        Value* mask = get(at.args[0], isVector);
        mask = at.op == Op::If ? mask : b_.CreateNot(mask);
        if (!isVector)
            return open(mask);
        mask = active_ != nullptr ? b_.CreateAnd(mask, active_) : mask;
        open(b_.CreateIsNotNull(laneBits(mask)));
        active_ = mask;
    }

    Value* emitEndIf(const Instruction& at) {
        Value* value = get(at.args[0], at.isVector);
        BasicBlock* inside = b_.GetInsertBlock();
        b_.CreateBr(open_.back().after);
        BasicBlock* skipped = close().before;
        llvm::PHINode* result = b_.CreatePHI(value->getType(), 2);
        result->addIncoming(value, inside);
        result->addIncoming(llvm::Constant::getNullValue(value->getType()), skipped);
        return result;
    }

    Value* emitFor(const Instruction& at) {
        open(b_.CreateIsNotNull(scalar(at, 0)));
        llvm::PHINode* round = b_.CreatePHI(b_.getInt32Ty(), 2);
        round->addIncoming(b_.getInt32(0), open_.back().before);
        return round;
    }

    void emitEndFor(const Instruction& at) {
        auto* round = llvm::cast<llvm::PHINode>(values_[at.args[0]]);
        Value* next = b_.CreateAdd(round, b_.getInt32(1));
        round->addIncoming(next, b_.GetInsertBlock());
        b_.CreateCondBr(b_.CreateICmpULT(next, scalar(kernel_.code[at.args[0]], 0)), round->getParent(),
                        open_.back().after);
        close();
    }

    Value* variable(Value* first, u64 bytes) {
        Value* slot = allocate(bytes);
        store(first, slot);
        return slot;
    }

    Value* emit(Register r) {
        const Instruction& at = kernel_.code[r];
        switch (at.op) {
        case Op::Const: return fromWords(b_.getInt32(at.as<Literal>().bits), at.kind);
        case Op::Origin:
            return member(b_.getInt32Ty(), offsetof(Invocation, origin) + indexOf(at.as<Axis>()) * sizeof(i32));
        case Op::Step:
            return member(b_.getInt32Ty(), offsetof(Invocation, step) + indexOf(at.as<Axis>()) * sizeof(i32));
        case Op::Places: return member(b_.getPtrTy(), offsetof(Invocation, places));
        case Op::Local: return emitLocal(at.as<Axis>());
        case Op::Brick: return b_.CreateTrunc(brick_, b_.getInt32Ty());
        case Op::Wanted: return this->at(call_, offsetof(Invocation, bricks));
        case Op::Verdicts: return member(b_.getPtrTy(), offsetof(Invocation, verdicts));
        case Op::Cell: return countingFrom(firstCell(at.as<Shape>()));
        case Op::FrameWord:
            return load(b_.getInt32Ty(),
                        this->at(member(b_.getPtrTy(),
                                        offsetof(Invocation, banks) + indexOf(at.as<BankWord>().bank) * sizeof(void*)),
                                 at.as<BankWord>().word * sizeof(u32)));
        case Op::Given:
            return load(b_.getInt32Ty(),
                        this->at(service(offsetof(Services, givens)), indexOf(at.as<GivenId>()) * sizeof(u32)));
        case Op::Window:
        case Op::Summary:
        case Op::Call: return emitFetch(at);
        case Op::LazyCall:
        case Op::LazyWindow: return variable(llvm::ConstantPointerNull::get(b_.getPtrTy()), sizeof(void*));
        case Op::Force: return emitForce(at.args[0]);
        case Op::Lanewise:
        case Op::Survey:
        case Op::Gather: return emitCallOut(r);
        case Op::Second: return seconds_[at.args[0]];
        case Op::Constants: return routine(at);
        case Op::Offset: return b_.CreateInBoundsPtrAdd(valueOf(at.args[0]), widen(scalar(at, 1)));
        case Op::Load: return emitLoad(r);
        case Op::Buffer: return this->at(scratch_, at.as<Size>().offset);
        case Op::Variable: return variable(get(at.args[0], at.isVector), kChunkSide * sizeof(u32));
        case Op::Read: return load(typeOf(at.kind, at.isVector), valueOf(at.args[0]));
        case Op::EndIf: return emitEndIf(at);
        case Op::For: return emitFor(at);
        case Op::Put: store(scalar(at, 2), wordAt(valueOf(at.args[0]), scalar(at, 1))); break;
        case Op::Write: store(get(at.args[1], kernel_.code[at.args[0]].isVector), valueOf(at.args[0])); break;
        case Op::If:
        case Op::Unless: emitIf(at); break;
        case Op::EndFor: emitEndFor(at); break;
        case Op::Store: emitStore(at); break;
        default: return emitArithmetic(at);
        }
        return nullptr;
    }

    const Kernel& kernel_;
    llvm::Function* function_ = nullptr;
    Value* call_ = nullptr;
    Value* out_ = nullptr;
    Value* scratch_ = nullptr;
    Value *arrays_ = nullptr, *lanesArgument_ = nullptr;

    IdVector<Register, Value*> values_, seconds_;
    IdVector<Register, std::optional<Table>> tables_;
    Value* heights_ = nullptr; ///< What those count from.
    IdVector<Register, Register> lastUses_;
    IdVector<Register, std::optional<u64>> parked_; ///< Where in the scratch memory.
    u64 parkingPlaces_ = 0;
    Register current_{};
    Value *flatCell_ = nullptr, *solidCell_ = nullptr, *z_ = nullptr, *brick_ = nullptr;
    Value* bandStarts_ = nullptr;
    Level level_ = Level::Uniform;
    Value* active_ = nullptr; ///< The lanes whose results the open conditions need; null for all.
    llvm::SmallVector<Open> open_;
};

} // namespace

llvm::Function& emitKernel(llvm::Module& module, const Kernel& kernel, const Target& target, const std::string& name) {
    return Emitter(module, kernel, target, name).run();
}

} // namespace woglac::codegen
