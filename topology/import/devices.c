#include "topology/import/import.h"

#include "base/array.h"
#include "base/strlist.h"
#include "base/text.h"

#include <stdio.h>
#include <string.h>

enum {
    PCI_BASE_CLASS_NETWORK = 0x02,
    PCI_BASE_CLASS_DISPLAY = 0x03,
    PCI_CLASS_VGA = 0x0300,
    PCI_CLASS_INFINIBAND = 0x0c06,
    PCI_CLASS_ACCELERATOR = 0x1200,
    PCI_VENDOR_AMD = 0x1002,
    PCI_VENDOR_NVIDIA = 0x10de,
    PCI_VENDOR_INTEL = 0x8086,
};

/* Other vendors' VGA adapters are a server's management console, and must not become G0. */
static bool is_gpu(const struct hwloc_pcidev_attr_s *pci)
{
    if (pci->class_id == PCI_CLASS_VGA)
        return pci->vendor_id == PCI_VENDOR_AMD || pci->vendor_id == PCI_VENDOR_NVIDIA ||
               pci->vendor_id == PCI_VENDOR_INTEL;
    return pci->class_id >> 8 == PCI_BASE_CLASS_DISPLAY || pci->class_id == PCI_CLASS_ACCELERATOR;
}

static bool is_network_card(const struct hwloc_pcidev_attr_s *pci)
{
    return pci->class_id >> 8 == PCI_BASE_CLASS_NETWORK || pci->class_id == PCI_CLASS_INFINIBAND;
}

static char *model_name(hwloc_obj_t object)
{
    const char *vendor = hwloc_obj_get_info_by_name(object, "PCIVendor");
    const char *model = hwloc_obj_get_info_by_name(object, "PCIDevice");
    const struct hwloc_pcidev_attr_s *pci = &object->attr->pcidev;
    if (vendor && model)
        return text_format("%s %s", vendor, model);
    return text_format("%s %04x:%04x", vendor ? vendor : "PCI device", pci->vendor_id,
                       pci->device_id);
}

static char *interface_names(hwloc_obj_t object)
{
    SCOPED(strlist_clear) struct strlist names = {0};
    for (hwloc_obj_t child = object->io_first_child; child; child = child->next_sibling)
        if (child->type == HWLOC_OBJ_OS_DEVICE && child->name)
            strlist_add(&names, child->name);
    return strlist_join(&names, " ");
}

static int add_device(struct topology *topology, hwloc_obj_t object, struct error *err)
{
    const struct hwloc_pcidev_attr_s *pci = &object->attr->pcidev;
    struct device *device = ARRAY_APPEND(topology->devices, topology->device_count);
    if (!device)
        return error_no_memory(err);
    device->is_gpu = is_gpu(pci);
    snprintf(device->bus_id, sizeof device->bus_id, "%04x:%02x:%02x.%x",
             (unsigned short)pci->domain, pci->bus, pci->dev, pci->func);
    device->name = model_name(object);
    device->interfaces = interface_names(object);
    if (!device->name || !device->interfaces)
        return error_no_memory(err);
    /* It may hang on a node without CPUs. */
    for (; object && !device->cpus.count; object = object->parent)
        if (import_cpus_of(object, &device->cpus, err) < 0)
            return -1;
    return 0;
}

static int compare_devices(const void *left, const void *right)
{
    const struct device *a = left, *b = right;
    return a->is_gpu != b->is_gpu ? b->is_gpu - a->is_gpu : strcmp(a->bus_id, b->bus_id);
}

int import_devices(struct topology *topology, struct error *err)
{
    for (hwloc_obj_t object = NULL; (object = hwloc_get_next_pcidev(topology->hwloc, object));)
        if ((is_gpu(&object->attr->pcidev) || is_network_card(&object->attr->pcidev)) &&
            add_device(topology, object, err) < 0)
            return -1;
    ARRAY_SORT(topology->devices, topology->device_count, compare_devices);
    return 0;
}
