/* The model's products, and each plant's list of those that it deals with. */
#include "models/flow/plant.h"

#include <math.h>
#include <stdlib.h>

static void *keep_more(OrrSetup *setup, const void *old, size_t old_size, size_t size) {
    void *block = orr_keep(setup, size);
    return block && old_size ? memcpy(block, old, old_size) : block;
}

static Product **find_slot(const Catalog *catalog, const char *name) {
    size_t mask = 2 * catalog->capacity - 1;
    size_t at = orr_hash_name(name) & mask;
    while (catalog->by_name[at] && strcmp(catalog->by_name[at]->named.name, name) != 0) {
        at = (at + 1) & mask;
    }
    return &catalog->by_name[at];
}

static bool widen(OrrSetup *setup, Catalog *catalog) {
    catalog->capacity = catalog->capacity ? 2 * catalog->capacity : 8;
    size_t size = catalog->capacity * sizeof(Product *);
    catalog->products =
        keep_more(setup, catalog->products, catalog->count * sizeof(Product *), size);
    catalog->by_name = orr_keep(setup, 2 * size);
    if (!catalog->products || !catalog->by_name) return false;
    for (size_t i = 0; i < catalog->count; i++) {
        *find_slot(catalog, catalog->products[i]->named.name) = catalog->products[i];
    }
    return true;
}

static const OrrProduct *intern(OrrSetup *setup, Catalog *catalog, const char *name) {
    if (catalog->count == catalog->capacity && !widen(setup, catalog)) return NULL;
    Product **slot = find_slot(catalog, name);
    if (*slot) return &(*slot)->named;
    Product *product = orr_keep(setup, sizeof *product);
    const char *copy = keep_more(setup, name, strlen(name), strlen(name) + 1);
    if (!product || !copy) return NULL;
    product->named = (OrrProduct){copy, (uint32_t)catalog->count};
    *slot = catalog->products[catalog->count++] = product;
    bool known = !*copy || orr_add_term(setup, "product", copy, product->named.index);
    return known ? &product->named : NULL;
}

static bool intern_agreed(OrrSetup *setup, Catalog *catalog) {
    const char *name;
    for (size_t i = 0; (name = orr_agreed_term(setup, "product", i)); i++) {
        if (!intern(setup, catalog, name)) return false;
    }
    return true;
}

/* The model's first plant that has been planned holds it. */
static Catalog *find_catalog(OrrSetup *setup) {
    for (size_t i = 0; i < orr_setup_component_count(setup); i++) {
        OrrLink link = orr_setup_component(setup, i);
        if (orr_linked_type(setup, &link) != &orr_plant_type) continue;
        const OrrPlant *plant = orr_linked_struct(setup, &link);
        if (plant->plan) return plant->plan->catalog;
    }
    Catalog *catalog = orr_keep(setup, sizeof *catalog);
    return catalog && intern(setup, catalog, "") && intern_agreed(setup, catalog) ? catalog : NULL;
}

PlantPlan *plan_plant(OrrSetup *setup) {
    OrrLink link = orr_sibling_of_type(setup, &orr_plant_type);
    if (link.count == 0) {
        orr_reject(setup, NULL, "the type needs a plant; name orr_plant_type as its `companion`");
        return NULL;
    }
    OrrPlant *plant = orr_linked_struct(setup, &link);
    if (plant->plan) return plant->plan;
    Catalog *catalog = find_catalog(setup);
    PlantPlan *plan = orr_keep(setup, sizeof *plan);
    Article *all = orr_keep(setup, sizeof *all);
    if (!catalog || !plan || !all) return NULL;
    uint32_t members = orr_setup_component(setup, orr_linked_index(setup, &link)).count;
    *plan = (PlantPlan){link,
                        members,
                        catalog,
                        catalog->plants,
                        *orr_setup_epoch(setup),
                        orr_setup_until(setup),
                        .articles = all,
                        .article_count = 1,
                        .article_capacity = 1};
    plant->plan = catalog->plants = plan;
    return plan;
}

Article *add_article(OrrSetup *setup, PlantPlan *plant, const OrrProduct *product) {
    size_t position = position_of(plant, product);
    if (position) return &plant->articles[position];
    if (product->index >= plant->position_count) {
        size_t count = 2 * (size_t)product->index;
        plant->positions =
            keep_more(setup, plant->positions, plant->position_count * sizeof(uint32_t),
                      count * sizeof(uint32_t));
        plant->position_count = count;
    }
    if (plant->article_count == plant->article_capacity) {
        size_t size = plant->article_count * sizeof(Article);
        plant->articles = keep_more(setup, plant->articles, size, 2 * size);
        plant->article_capacity *= 2;
    }
    if (!plant->positions || !plant->articles) return NULL;
    plant->positions[product->index] = (uint32_t)plant->article_count;
    plant->articles[plant->article_count] = (Article){product, .holding = NAN};
    return &plant->articles[plant->article_count++];
}

static int compare_articles(const void *one, const void *other) {
    return strcmp(((const Article *)one)->product->name, ((const Article *)other)->product->name);
}

void sort_articles(PlantPlan *plant) {
    qsort(plant->articles + 1, plant->article_count - 1, sizeof(Article), compare_articles);
    for (uint32_t i = 1; i < plant->article_count; i++)
        plant->positions[plant->articles[i].product->index] = i;
}

const OrrProduct *orr_add_product(OrrSetup *setup, OrrSpot spot, const char *name) {
    if (!*name || strcmp(name, ORR_DEFAULT_KEY) == 0) {
        orr_reject_at(setup, spot, "a product cannot be called %s; give it another name",
                      orr_quote(name).text);
        return NULL;
    }
    PlantPlan *plant = plan_plant(setup);
    const OrrProduct *product = plant ? intern(setup, plant->catalog, name) : NULL;
    return product && add_article(setup, plant, product) ? product : NULL;
}

const OrrProduct *orr_find_product(OrrSetup *setup, OrrSpot spot, const char *name) {
    const PlantPlan *plant = plan_plant(setup);
    if (!plant) return NULL;
    const Catalog *catalog = plant->catalog;
    const Product *product = *find_slot(catalog, name);
    if (product && *name) return &product->named;
    const char **names = orr_keep(setup, catalog->count * sizeof *names);
    if (!names) return NULL;
    for (size_t i = 0; i < catalog->count; i++) names[i] = catalog->products[i]->named.name;
    orr_reject_name(setup, spot, "product", name, names + 1, catalog->count - 1);
    return NULL;
}

double weigh_mix(OrrSetup *setup, const Mix *mix, const char *product) {
    if (product) {
        orr_reject(setup, "mix", "there is a `product` too; give only one of them");
        return 0;
    }
    double total = 0;
    for (size_t i = 0; i < mix->count; i++) total += mix->items[i];
    if (total == 0) orr_reject(setup, "mix", "all weights are 0; give one product more");
    return total;
}

const OrrProduct *orr_product_at(const OrrPlant *plant, uint32_t index) {
    const Catalog *catalog = plant->plan->catalog;
    return index > 0 && index < catalog->count ? &catalog->products[index]->named : NULL;
}
