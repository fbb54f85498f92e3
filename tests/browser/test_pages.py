from playwright.sync_api import expect

from pages._shared.navigation import PAGES


def test_every_page_opens_by_a_deep_link_with_its_finding(visit):
    viewer = visit()
    for path, (title, _) in reversed(PAGES.items()):
        viewer.open(path).settle()
        expect(viewer.main.get_by_role("heading", level=1)).to_have_text(title)
        expect(viewer.main.get_by_role("heading", level=4).first).to_be_visible()
        expect(viewer.sidebar).to_contain_text("Generated data")


def test_a_heatmap_cell_leads_to_its_pair_and_the_url_keeps_the_view(visit):
    viewer = visit().open("data")
    viewer.choose("Target", "Books")
    viewer.settle().go("Correlations").sees("Likes in Books")
    viewer.click_at("heatmap", 2, 1)
    viewer.sees("What Films and Games have in common")
    viewer.click_at("heatmap", 2, 0)
    viewer.sees("What Books and Games have in common")
    assert viewer.download("CSV").decode("utf-8-sig").startswith("domain_a,domain_b,shared_users")
    viewer.page.go_back()
    viewer.sees("What Films and Games have in common")
    viewer.page.reload()
    viewer.sees("What Films and Games have in common")
    viewer.sees("Likes in Books")


def test_the_map_leads_to_neighbours_by_search_and_click_and_to_a_table_by_lasso(visit):
    viewer = visit().open("common_space").settle()
    viewer.main.get_by_placeholder("Search by title").fill("novel viking")
    viewer.press("Viking")
    viewer.sees("Outside Books")

    plot = viewer.settle().main.locator(".js-plotly-plot")
    x, y, hover = plot.evaluate(
        """plot => {
            const films = plot._fullData.find(trace => trace.name == "Films");
            const at = films.x.indexOf(Math.max(...films.x));
            return [films.x[at], films.y[at], films.hovertext[at]];
        }"""
    )
    viewer.click_at("map", x, y)
    viewer.sees(f"Nearest to “{hover.split('<br>')[0]}”")

    viewer.settle().main.get_by_role("button", name="Lasso Select").click()
    left, top = viewer.settle().point("map", 0, 0)
    viewer.page.mouse.move(left - 40, top - 40)
    viewer.page.mouse.down()
    for right, down in ((40, -40), (40, 40), (-40, 40)):
        viewer.page.mouse.move(left + right, top + down, steps=2)
    viewer.page.mouse.up()
    viewer.sees("Inside the lasso")
