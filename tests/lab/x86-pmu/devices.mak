# The devices that are compiled into QEMU, besides those that these select.
CONFIG_Q35=y
CONFIG_HPET=y
CONFIG_VIRTIO_PCI=y
CONFIG_VIRTIO_9P=y
CONFIG_XIO3130=y
