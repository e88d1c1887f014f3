//! A window presented as the game's is reported to be: Direct3D 12, three flipped buffers and `Present1`.

use std::mem::ManuallyDrop;

use windows::Win32::Foundation::{HANDLE, HWND, LPARAM, LRESULT, RECT, WPARAM};
use windows::Win32::Graphics::Direct3D::D3D_FEATURE_LEVEL_11_0;
use windows::Win32::Graphics::Direct3D12::*;
use windows::Win32::Graphics::Dxgi::Common::{DXGI_FORMAT_R8G8B8A8_UNORM, DXGI_SAMPLE_DESC};
use windows::Win32::Graphics::Dxgi::*;
use windows::Win32::System::LibraryLoader::GetModuleHandleW;
use windows::Win32::UI::WindowsAndMessaging::*;
use windows::core::{Interface, Result, w};

use crate::keyboard;
use crate::view::{HEIGHT, Patch, WIDTH};

const BUFFERS: u32 = 3;

pub(crate) struct Window {
    device: ID3D12Device,
    queue: ID3D12CommandQueue,
    swap_chain: IDXGISwapChain3,
    /// Holds one view, of the buffer that is being drawn.
    views: ID3D12DescriptorHeap,
    allocator: ID3D12CommandAllocator,
    list: ID3D12GraphicsCommandList,
    fence: ID3D12Fence,
    frames: u64,
}

impl Window {
    pub(crate) fn open() -> Result<Self> {
        let description = DXGI_SWAP_CHAIN_DESC1 {
            Width: WIDTH as u32,
            Height: HEIGHT as u32,
            Format: DXGI_FORMAT_R8G8B8A8_UNORM,
            SampleDesc: DXGI_SAMPLE_DESC { Count: 1, Quality: 0 },
            BufferUsage: DXGI_USAGE_RENDER_TARGET_OUTPUT,
            BufferCount: BUFFERS,
            SwapEffect: DXGI_SWAP_EFFECT_FLIP_DISCARD,
            ..Default::default()
        };
        let heap = D3D12_DESCRIPTOR_HEAP_DESC {
            Type: D3D12_DESCRIPTOR_HEAP_TYPE_RTV,
            NumDescriptors: 1,
            ..Default::default()
        };
        let window = create_window()?;
        // SAFETY: every pointer is to a local that outlives its call, and the window is never destroyed.
        unsafe {
            let mut device = None;
            D3D12CreateDevice(None, D3D_FEATURE_LEVEL_11_0, &mut device)?;
            let device: ID3D12Device = device.expect("success gives a device");
            let queue: ID3D12CommandQueue = device.CreateCommandQueue(&D3D12_COMMAND_QUEUE_DESC::default())?;
            let factory: IDXGIFactory2 = CreateDXGIFactory1()?;
            let swap_chain = factory.CreateSwapChainForHwnd(&queue, window, &description, None, None)?.cast()?;
            let allocator = device.CreateCommandAllocator(D3D12_COMMAND_LIST_TYPE_DIRECT)?;
            let list: ID3D12GraphicsCommandList =
                device.CreateCommandList(0, D3D12_COMMAND_LIST_TYPE_DIRECT, &allocator, None)?;
            list.Close()?;
            let views = device.CreateDescriptorHeap(&heap)?;
            let fence = device.CreateFence(0, D3D12_FENCE_FLAG_NONE)?;
            Ok(Self { device, queue, swap_chain, views, allocator, list, fence, frames: 0 })
        }
    }

    pub(crate) fn handle_messages(&self) {
        let mut message = MSG::default();
        // SAFETY: the message is a local, and this is the window's thread.
        unsafe {
            while PeekMessageW(&mut message, None, 0, 0, PM_REMOVE).as_bool() {
                // An overlay needs the character messages that this makes.
                let _ = TranslateMessage(&message);
                DispatchMessageW(&message);
            }
        }
    }

    pub(crate) fn present(&mut self, patches: &[Patch]) -> Result<()> {
        self.frames += 1;
        // SAFETY: each frame ends by waiting for the queue, so the allocator and the view are not in use.
        unsafe {
            let buffer: ID3D12Resource = self.swap_chain.GetBuffer(self.swap_chain.GetCurrentBackBufferIndex())?;
            let view = self.views.GetCPUDescriptorHandleForHeapStart();
            self.device.CreateRenderTargetView(&buffer, None, view);
            self.allocator.Reset()?;
            self.list.Reset(&self.allocator, None)?;
            self.transition(&buffer, D3D12_RESOURCE_STATE_PRESENT, D3D12_RESOURCE_STATE_RENDER_TARGET);
            for &Patch { edges: [left, top, right, bottom], colour } in patches {
                self.list.ClearRenderTargetView(view, &colour, Some(&[RECT { left, top, right, bottom }]));
            }
            self.transition(&buffer, D3D12_RESOURCE_STATE_RENDER_TARGET, D3D12_RESOURCE_STATE_PRESENT);
            self.list.Close()?;
            self.queue.ExecuteCommandLists(&[Some(self.list.cast()?)]);
            self.swap_chain.Present1(0, DXGI_PRESENT(0), &DXGI_PRESENT_PARAMETERS::default()).ok()?;
            self.queue.Signal(&self.fence, self.frames)?;
            // With no event, this blocks.
            self.fence.SetEventOnCompletion(self.frames, HANDLE::default())
        }
    }

    fn transition(&self, buffer: &ID3D12Resource, before: D3D12_RESOURCE_STATES, after: D3D12_RESOURCE_STATES) {
        let transition = D3D12_RESOURCE_TRANSITION_BARRIER {
            // SAFETY: this borrows the reference for the one call below, and never releases it.
            pResource: ManuallyDrop::new(Some(unsafe { ID3D12Resource::from_raw(buffer.as_raw()) })),
            Subresource: D3D12_RESOURCE_BARRIER_ALL_SUBRESOURCES,
            StateBefore: before,
            StateAfter: after,
        };
        let barrier = D3D12_RESOURCE_BARRIER {
            Type: D3D12_RESOURCE_BARRIER_TYPE_TRANSITION,
            Flags: D3D12_RESOURCE_BARRIER_FLAG_NONE,
            Anonymous: D3D12_RESOURCE_BARRIER_0 { Transition: ManuallyDrop::new(transition) },
        };
        // SAFETY: the list is open, and the type matches the union's field.
        unsafe { self.list.ResourceBarrier(&[barrier]) };
    }
}

/// Without a frame and at the origin, so that a point in a screenshot is the same point in the window.
fn create_window() -> Result<HWND> {
    let name = w!("KH2 stand-in");
    // SAFETY: the name is static, and so is the procedure.
    unsafe {
        let class = WNDCLASSW {
            lpfnWndProc: Some(on_message),
            hInstance: GetModuleHandleW(None)?.into(),
            hCursor: LoadCursorW(None, IDC_ARROW)?,
            lpszClassName: name,
            ..Default::default()
        };
        RegisterClassW(&class);
        let style = WS_POPUP | WS_VISIBLE;
        let instance = Some(class.hInstance);
        CreateWindowExW(WS_EX_APPWINDOW, name, name, style, 0, 0, WIDTH, HEIGHT, None, None, instance, None)
    }
}

extern "system" fn on_message(window: HWND, message: u32, wparam: WPARAM, lparam: LPARAM) -> LRESULT {
    match message {
        WM_KEYDOWN => keyboard::press(wparam.0 as u8),
        WM_KEYUP => keyboard::release(wparam.0 as u8),
        WM_KILLFOCUS => keyboard::release_all(),
        WM_CLOSE => super::exit(0),
        _ => {}
    }
    // SAFETY: these are the arguments that the system gave.
    unsafe { DefWindowProcW(window, message, wparam, lparam) }
}
